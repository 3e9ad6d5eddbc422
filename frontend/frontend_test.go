package frontend

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/neap-lua/neap/internal/diagnostic"
	"github.com/neap-lua/neap/internal/golden"
)

func mustParse(t *testing.T, name, source string) *Chunk {
	t.Helper()
	chunk, err := Parse(name, []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return chunk
}

func mustFail(t *testing.T, name, source string) *Error {
	t.Helper()
	_, err := Parse(name, []byte(source))
	fault, ok := errors.AsType[*Error](err)
	if !ok {
		t.Fatalf("%.60q: got %v, want a source error", source, err)
	}
	return fault
}

func TestTrees(t *testing.T) {
	golden.Check(t, "testdata/ast", ".ast", func(t *testing.T, name string, source []byte) string {
		return Dump(mustParse(t, "@"+name, string(source)))
	})
}

// errorCases returns the chunks of testdata/errors.txt, each with its message.
func errorCases(t testing.TB) map[string]string {
	t.Helper()
	content, err := os.ReadFile("testdata/errors.txt")
	if err != nil {
		t.Fatal(err)
	}
	cases := map[string]string{}
	for _, entry := range strings.Split(string(content), "\n----\n")[1:] {
		source, message, _ := strings.Cut(entry, "\n--> ")
		cases[source] = strings.TrimSuffix(message, "\n")
	}
	return cases
}

func TestErrorMessages(t *testing.T) {
	for source, message := range errorCases(t) {
		if got, want := mustFail(t, "=chunk", source).Error(), "chunk:"+message; got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestLineBreaks(t *testing.T) {
	const source = "x = [[\na\nb]] -- c\ny = 'a\\\nb'\n\nz = 1"
	want := Dump(mustParse(t, "=", source))
	for _, lineBreak := range []string{"\r\n", "\r", "\n\r"} {
		if got := Dump(mustParse(t, "=", strings.ReplaceAll(source, "\n", lineBreak))); got != want {
			t.Errorf("with %q:\n%s\nwant\n%s", lineBreak, got, want)
		}
	}
}

func TestLocations(t *testing.T) {
	for source, want := range map[string]diagnostic.Location{
		"x = 1\r\n\ty = 'é' + * 2\r\n": {Line: 2, Column: 13, LineText: "\ty = 'é' + * 2"},
		"if x then\n  f()\n\n":         {Line: 2, Column: 6, LineText: "  f()"},
		"  goto out\nf()\n":            {Line: 1, Column: 3, LineText: "  goto out"},
		"x = [[\n\n":                   {Line: 1, Column: 5, LineText: "x = [["},
		"x = 'a\\q'":                   {Line: 1, Column: 7, LineText: "x = 'a\\q'"},
	} {
		want.File = "a b.lua"
		if got := mustFail(t, "@a b.lua", source).Location; got != want {
			t.Errorf("%q: got %+v, want %+v", source, got, want)
		}
	}
}

// Participle's window has to grow with a chain of elseifs, and so under the statements that are open around it.
func TestLongChainInsideOtherStatements(t *testing.T) {
	const source = "while a do if a then if b then %s end elseif c then else end end"
	chain := strings.Repeat("elseif b then do end ", 500)
	outer := mustParse(t, "=", fmt.Sprintf(source, chain)).Main.Body.Statements[0].(*While).Body.Statements[0].(*If)
	if inner := outer.Clauses[0].Body.Statements[0].(*If); len(outer.Clauses) != 2 || len(inner.Clauses) != 501 {
		t.Errorf("got %d and %d clauses", len(outer.Clauses), len(inner.Clauses))
	}
	if got := mustFail(t, "=", fmt.Sprintf(source, chain+"elseif b do")).Text; got != "'then' expected near 'do'" {
		t.Errorf("got %s", got)
	}
}

// numbered returns the format filled with each number from first to last.
func numbered(format string, first, last int) string {
	var text strings.Builder
	for i := first; i <= last; i++ {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestLimits(t *testing.T) {
	nested := func(start, opener, middle, closer string) func(int) string {
		return func(n int) string { return start + strings.Repeat(opener, n) + middle + strings.Repeat(closer, n) }
	}
	const overflow = "C stack overflow"
	for _, c := range []struct {
		source  func(int) string
		limit   int
		message string
	}{
		{nested("x = ", "(", "1", ")"), 199, overflow},
		{nested("x = ", "{", "", "}"), 200, overflow},
		{nested("x = ", "- ", "y", ""), 199, overflow},
		{nested("x = ", "y .. ", "y", ""), 199, overflow},
		{nested("x = ", "y ^ ", "y", ""), 199, overflow},
		{nested("", "do ", "", "end "), 200, overflow},
		{nested("", "if x then else ", "", "end "), 200, overflow},
		{nested("", "function f() ", "", "end "), 199, overflow},
		{nested("", "x, ", "x = 1", ""), 199, overflow},
		{nested("f(", "1, ", "1)", ""), 253, ":1: function or expression needs too many registers near ')'"},
		{nested("", "local x ", "", ""), 200, ":1: too many local variables (limit is 200) in main function near <eof>"},
		{nested("function f() ", "local x ", "for i = 1, 2 do end end", ""), 196, ":1: too many local variables (limit is 200) in function at line 1 near '='"},
		{func(n int) string {
			return numbered("local v%d ", 1, 150) + "function f() " + numbered("local v%d ", 151, n) +
				"\nreturn function() return 0" + numbered(" + v%d", 1, n) + " end end"
		}, 255, ":2: too many upvalues (limit is 255) in function at line 2 near 'end'"},
	} {
		mustParse(t, "=", c.source(c.limit))
		if got := mustFail(t, "=", c.source(c.limit+1)).Error(); got != c.message {
			t.Errorf("%.40s: got %s, want %s", c.source(2), got, c.message)
		}
		_ = mustFail(t, "=", c.source(c.limit*20))
	}
}

func TestStripFileHeader(t *testing.T) {
	for content, want := range map[string]string{
		"": "", "x": "x", "\xef\xbb\xbfx": "x", "#!/bin/lua\r\nx": "\nx", "\xef\xbb\xbf#!lua\nx": "\nx", "# only": "", "--\xe9\n": "--\xe9\n",
	} {
		if got, err := StripFileHeader([]byte(content)); err != nil || string(got) != want {
			t.Errorf("%q: got %q, %v; want %q", content, got, err, want)
		}
	}
	for content, want := range map[string]error{
		"\xff\xfex\x00": ErrUTF16, "\xfe\xff\x00x": ErrUTF16, "x\x00=\x00": ErrUTF16, "\x00x\x00=": ErrUTF16,
		"\x1bLuaT\x00": ErrPrecompiled, "\x1bLJ\x02": ErrPrecompiled, "#!lua\n\x1bLuaT": ErrPrecompiled,
	} {
		if _, err := StripFileHeader([]byte(content)); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", content, err, want)
		}
	}
}

func TestShortSource(t *testing.T) {
	long := strings.Repeat("0123456789", 7)
	for name, want := range map[string]string{
		"=stdin": "stdin", "@a.lua": "a.lua", "x = 1": `[string "x = 1"]`, "x\ny": `[string "x..."]`,
		"=" + long: long[:59], "@" + long: "..." + long[14:], long: `[string "` + long[:45] + `..."]`,
	} {
		if got := ShortSource(name); got != want {
			t.Errorf("%q: got %s, want %s", name, got, want)
		}
	}
}

// FuzzParse checks that any text gives a tree, or an error that points into the text.
func FuzzParse(f *testing.F) {
	for source := range errorCases(f) {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if chunk, err := Parse("=", []byte(source)); err == nil {
			Dump(chunk)
			return
		}
		fault := mustFail(t, "=", source)
		if !strings.Contains(source, fault.LineText) || fault.Column < 1 || fault.Column > len(fault.LineText)+1 {
			t.Errorf("the error is outside the source: %#v", fault)
		}
		if strings.Contains(fault.Text, "<statement> expected") {
			t.Errorf("the error does not say what is missing: %v", fault)
		}
	})
}

func TestCountTokens(t *testing.T) {
	for source, want := range map[string]int{"": 1, "x = 'a b' -- c d": 4, "x = 'open\ny z": 3} {
		if got := CountTokens(source); got != want {
			t.Errorf("%q: got %d, want %d", source, got, want)
		}
	}
}
