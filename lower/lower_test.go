package lower

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/internal/golden"
	"github.com/neap-lua/neap/lower/ir"
)

// verified lowers source code, and checks every function.
func verified(t *testing.T, name string, source []byte, options Options) *ir.Chunk {
	t.Helper()
	chunk, err := Source("@"+name, source, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, function := range chunk.Functions {
		if err := ir.Verify(function); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	return chunk
}

func TestGoldenIR(t *testing.T) {
	golden.Check(t, "testdata", ".ir", func(t *testing.T, name string, source []byte) string {
		return verified(t, name, source, Options{SharedUpvalues: strings.HasPrefix(name, "shared-")}).String()
	})
}

func TestProgramsVerify(t *testing.T) {
	for path, source := range golden.Sources(t, "../tests/programs/semantics/*.lua") {
		source, err := frontend.StripFileHeader(source)
		if err != nil {
			t.Fatal(err)
		}
		verified(t, path, source, Options{})
		verified(t, path, source, Options{SharedUpvalues: true})
	}
}

// Chains have no limit, so their length must decide neither the depth of Go's stack nor the work for each link.
func TestLongChainsTakeLinearSpace(t *testing.T) {
	for _, shape := range [][3]string{
		{"x = a", " + a", ""}, {"x = a", ".b", ""}, {"a", ":m()", ""}, {"x = a", " or a and a", ""}, {"x = a", " == a", ""},
		{"if a then", " elseif a == 1 then f()", " end"}, {"x = {", "a, k = a, ", "}"}, {"x = {", "{1, k = 'v'}, ", "}"},
		{"", "do goto l end ", "::l::"}, {"", "do local v = a; x = function() return v end end ", ""},
	} {
		allocations := func(links int) float64 {
			source := []byte("local a " + shape[0] + strings.Repeat(shape[1], links) + shape[2])
			return testing.AllocsPerRun(1, func() { verified(t, "chain", source, Options{}) })
		}
		if small, large := allocations(500), allocations(5000); large > 11*small {
			t.Errorf("%q: ten times the links take %.0f allocations, against %.0f", shape, large, small)
		}
	}
}

func TestLongConcatenationJoinsFromTheRight(t *testing.T) {
	source := "local a return a" + strings.Repeat(" .. a", ir.MaxGroup+1)
	text := verified(t, "concat", []byte(source), Options{}).String()
	for _, want := range []string{"%3 = concat " + strings.Repeat("a%2, ", ir.MaxGroup-1) + "a%2  ;", "%4 = concat a%2, a%2, %3  ;"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
}

func TestKeyThatOverridesAStoredItemIsNotData(t *testing.T) {
	for items, wantData := range map[int]bool{ir.MaxGroup - 1: true, ir.MaxGroup: false} {
		source := fmt.Sprintf("return {%s [1] = 'key'}", strings.Repeat("'item', ", items))
		if text := verified(t, "table", []byte(source), Options{}).String(); strings.Contains(text, "datatable") != wantData {
			t.Errorf("with %d items:\n%s", items, text)
		}
	}
}

// FuzzLower checks that whatever parses lowers to IR that verifies.
func FuzzLower(f *testing.F) {
	for _, source := range golden.Sources(f, "testdata/*.lua") {
		f.Add(source, false)
	}
	f.Fuzz(func(t *testing.T, source []byte, shared bool) {
		if _, err := frontend.Parse("=", source); err == nil {
			verified(t, "fuzz", source, Options{SharedUpvalues: shared})
		}
	})
}

func TestInTurnGivesTheSameFunctions(t *testing.T) {
	for path, source := range golden.Sources(t, "testdata/*.lua") {
		want := verified(t, path, source, Options{}).Functions
		tree, _ := frontend.Parse("@"+path, source)
		InTurn(tree, Options{}, func(main *ir.Function, build func(*ir.Function)) {
			for stack := []*ir.Function{main}; len(stack) > 0; want = want[1:] {
				function := stack[0]
				build(function)
				if got := function.String(); got != want[0].String() {
					t.Fatalf("%s: got\n%s\nwant\n%s", path, got, want[0])
				}
				stack = append(innerFunctions(function), stack[1:]...)
			}
		})
		if len(want) > 0 {
			t.Errorf("%s: %d functions were not reached", path, len(want))
		}
	}
}

// A released tree's memory goes to the next chunk, so what a back end may keep must lie elsewhere.
func TestNamesAndDataOutliveTheTree(t *testing.T) {
	kept := func(source string) (instrs []ir.Instr) {
		tree, err := frontend.Parse("=", []byte(source))
		if err != nil {
			t.Fatal(err)
		}
		InTurn(tree, Options{}, func(main *ir.Function, build func(*ir.Function)) {
			build(main)
			for _, in := range main.Blocks[0].Instrs {
				instrs = append(instrs, ir.Instr{Names: in.Names, Keys: in.Keys, Data: in.Data})
			}
		})
		return instrs
	}
	first := kept("x = {k = a.b}, {" + numberedRows(9) + "}")
	kept("y = {l = c.d}, {0, " + numberedRows(9) + "}")
	if first[2].Names[0].Text != "a" || first[3].Keys[0] != "k" || first[4].Data.Items[0].Table.Fields[1].Value.Const.Text != "n0" {
		t.Errorf("got %+v", first[2:5])
	}
}

func TestDataTakesLittleMemory(t *testing.T) {
	const rows, bytesPerRow = 10_000, 1300
	source := []byte("return {" + numberedRows(rows) + "}")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	verified(t, "data", source, Options{})
	runtime.ReadMemStats(&after)
	if used := (after.TotalAlloc - before.TotalAlloc) / rows; used > bytesPerRow {
		t.Errorf("a row of 17 tokens takes %d bytes, want at most %d", used, bytesPerRow)
	}
}

func numberedRows(count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "{id = %d, name = 'n%d', {1, 2}},\n", i, i)
	}
	return text.String()
}
