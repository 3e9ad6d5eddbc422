package machine

import (
	"fmt"
	"strings"
	"testing"

	"github.com/neap-lua/neap/codegen/bytecode"
)

// These tests run every operator on every kind of operand, on each side of every
// point at which the compiler changes an instruction's form.

// run runs a chunk with the global check, which counts its calls and compares two values.
func run(t *testing.T, source string) (program *Program, checks int) {
	t.Helper()
	program, err := Compile("=sweep", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	check := &Native{Call: func(thread *Thread) int {
		got, want := thread.Arg(2), thread.Arg(3)
		if checks++; !got.RawEqual(want) || got.IsInt() != want.IsInt() {
			t.Errorf("%s gave %s, not %s", thread.Arg(1).Str(), thread.ToString(got).Str(), thread.ToString(want).Str())
		}
		return 0
	}}
	if failure := NewState().Protect(func(thread *Thread) {
		thread.Globals().SetField("check", check.Value())
		thread.Call1(thread.Instantiate(program, thread.Globals().Value()))
	}); failure != nil {
		t.Fatal(failure)
	}
	return program, checks
}

func numbered(count int, format, separator string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = strings.ReplaceAll(format, "#", fmt.Sprint(i+1))
	}
	return strings.Join(parts, separator)
}

// In each operation the left operand is 14 and the right is 3, so that a mix-up shows.
var operations = []struct{ symbol, result string }{
	{"+", "17"}, {"-", "11"}, {"*", "42"}, {"/", "4.666666666666667"}, {"//", "4"}, {"%", "2"}, {"^", "2744.0"},
	{"&", "2"}, {"|", "15"}, {"~", "13"}, {"<<", "112"}, {">>", "1"}, {"..", "'143'"},
	{"==", "false"}, {"~=", "true"}, {"<", "false"}, {"<=", "false"}, {">", "true"}, {">=", "true"},
	{"and", "3"}, {"or", "14"},
}

// operands spell 14 and 3 in each way, given outer and inner. The first three are the ways that a register is reached.
var operands = [][2]string{
	{"14", "3"}, {"a", "b"}, {"t.a", "t.b"}, {"upA", "upB"}, {"t[1]", "t[2]"}, {"upT[a]", "upT[b]"}, {"globalA", "globalB"}, {"t:same(a)", "t:same(3)"},
}

const (
	outer = `local upA, upB, upT = 14, 3, {[14] = 14, [3] = 3}; globalA, globalB = 14, 3
		local function record() return {14, 3, a = 14, b = 3, same = function(_, x) return x end} end
	`
	inner = "local a, b, t = upA, upB, record()\n"
)

// sweep returns a check of each operation, as a value and as a condition, and how many they are.
// Each expression is put in place of the # of a wrapper, which has to pass its value on.
func sweep(wrapper string, operands [][2]string) (source string, count int) {
	var text strings.Builder
	for _, operation := range operations {
		truth := map[bool]string{true: "'no'", false: "'yes'"}[operation.result == "false"]
		for _, left := range operands {
			for _, right := range operands {
				expression := left[0] + " " + operation.symbol + " " + right[1]
				for _, form := range [][2]string{{expression, operation.result}, {"(" + expression + ") and 'yes' or 'no'", truth}} {
					fmt.Fprintf(&text, "check(%q, %s, %s)\n", form[0], strings.Replace(wrapper, "#", form[0], 1), form[1])
					count++
				}
			}
		}
	}
	return text.String(), count
}

// runSweep runs a sweep inside a function, and returns that function's code.
func runSweep(t *testing.T, before, wrapper, after string, operands [][2]string) *bytecode.Prototype {
	t.Helper()
	checks, want := sweep(wrapper, operands)
	program, got := run(t, outer+before+inner+checks+after)
	if got != want {
		t.Errorf("%d checks ran, not %d", got, want)
	}
	code := program.main
	for len(code.Children) > 0 {
		code = code.Children[len(code.Children)-1]
	}
	return code
}

func TestOperatorsAcrossTheConstantLimit(t *testing.T) {
	for _, count := range []int{0, 253, 254, 255, 256, 66000} {
		t.Run(fmt.Sprint(count), func(t *testing.T) {
			// The constants after these are 14 and 3, so each count puts the limit somewhere else.
			filler := numbered(count, "upT.x = #.5", "\n") + " upT.x = 14; upT.x = 3\n"
			if code := runSweep(t, ";(function() "+filler, "#", "end)()", operands); code.Constants[count].Int != 14 {
				t.Errorf("constant %d is %s", count, code.Constants[count])
			}
		})
	}
}

func TestOperatorsAcrossTheRegisterLimit(t *testing.T) {
	// An inner call's window lies above all of the outer one's, so these pass 256 where PUC Lua does not.
	near, far := 0, 0
	for padding := 46; padding <= 56; padding++ {
		declarations := "local " + numbered(190, "v#", ",") + "\n"
		wrapper := "(t:same(t:same(#)" + strings.Repeat(",a", padding) + "))"
		if runSweep(t, ";(function() "+declarations, wrapper, "end)()", operands[:3]).FrameSize > 256 {
			far++
		} else {
			near++
		}
	}
	if near == 0 || far == 0 {
		t.Errorf("%d of the functions have far registers, and %d have none", far, near)
	}
}

func TestLoopsInAFunctionWithFarRegisters(t *testing.T) {
	const depth = 38
	source := "local function once(_, done) if not done then return 1, 2 end end\n" +
		numbered(depth, "for k# in once, nil, nil, nil do", "\n") +
		"\nfor i = 5, 6 do check('sum', " + numbered(depth, "k#", "+") + " + i, 38 + i)" +
		" type = once; type(type(type(" + strings.Repeat("i,", 60) + "i)" + strings.Repeat(",i", 50) + ")" + strings.Repeat(",i", 50) + ") end" +
		strings.Repeat(" end", depth)
	if program, checks := run(t, source); checks != 2 || program.main.FrameSize <= 256 {
		t.Errorf("%d checks ran, in %d registers", checks, program.main.FrameSize)
	}
}

func TestOperatorsOnTheLastUpvalues(t *testing.T) {
	// With record, upA, upB, _ENV and upT, the function has 255.
	before := "local " + numbered(125, "x#", ",") + "\n;(function() local " + numbered(125, "y#", ",") +
		"\n;(function() do local _ = {" + numbered(125, "x#, y#", ",") + "} end\n"
	if code := runSweep(t, before, "#", "end)() end)()", operands); len(code.Upvalues) != 255 {
		t.Errorf("the function has %d upvalues", len(code.Upvalues))
	}
}

func TestJumpsAcrossEachDistance(t *testing.T) {
	for _, words := range []int{127, 128, 255, 256, 65536} {
		body := strings.Repeat(" n = n + 1", words) + " "
		source := "local n, once = 0, function(_, done) return not done or nil end\n"
		for _, statement := range []string{
			"if n < 0 then # else # end", "for _ = 1, 0 do # end", "for _ = 1, 2 do # end", "for _ in once do # end",
			"do local m = n while n == m do # end end", "do local i = 0 repeat i = i + 1 # until i == 2 end", "do goto past; # ::past:: end",
		} {
			source += strings.ReplaceAll(statement, "#", body) + "\n"
		}
		if _, checks := run(t, source+fmt.Sprintf("check('%d words', n, %d)", words, 7*words)); checks != 1 {
			t.Errorf("%d words: the check did not run", words)
		}
	}
}
