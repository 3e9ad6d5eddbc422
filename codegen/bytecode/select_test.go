package bytecode

import (
	"strings"
	"testing"
)

// Each statement is the body of a function with the parameters a, b, c and "...", and the upvalue u.
var selections = []struct{ source, code string }{
	{`a = b + 1`, `AddRI r0 r1 1`},
	{`a = b + 256`, `AddRK r0 r1 256`},
	{`a = 2 * b`, `MulKR r0 2 r1`},
	{`a = 2 * 3 + b`, `AddKR r0 6 r1`},
	{`a = -b`, `Negate r0 r1`},
	{`a = b .. "-" .. c`, `Concat r0 n=3 r1 "-" r2`},
	{`a = b == c`, `Equal r0 r1 r2`},
	{`a = b[c]`, `Get r0 r1 r2`},
	{`a = b[1]`, `GetItem r0 r1 1`},
	{`a = u[b]`, `GetUpvalueKey r0 ^u r1`},
	{`a = u.x`, `GetUpvalueField r0 ^u .x`},
	{`a = print`, `GetUpvalueField r0 ^_ENV .print`},
	{`a[b] = 0`, `SetK r0 r1 0`},
	{`a[1] = b`, `SetItem r0 1 r1`},
	{`a.x = true`, `SetFieldK r0 true .x`},
	{`u = a`, `SetUpvalue ^u r0`},
	{`a = { b, x = 1 }`, `NewTable r0 n=2 {x} 1 r1`},
	{`a = { [b] = c }`, `NewTable r3 n=0 {}; InitField r3 r1 r2; Move r0 r3`},
	{`a = { ... }`, `NewTable r3 n=0 {}; Varargs results=all @r4; InitPack r3 n=0 #1 @r4; Move r0 r3`},
	{`a = b(c + 1)`, `AddRI r4 r2 1; Move r3 r1; CallOne r0 n=2 @r3`},
	{`a:m(b)`, `Method r3 r0 r4 .m; Move r5 r1; Call n=3 results=0 @r3`},
	{`a(b())`, `Move r4 r1; Call n=1 results=all @r4; Move r3 r0; CallSpread n=1 results=0 @r3`},
	{`return a(b)`, `Move r2 r0; Move r3 r1; TailCall n=2 @r2`},
	{`return a, b`, `Move r2 r0; Move r3 r1; Return n=2 @r2`},
	{`return 1`, `ReturnOneK 1`},
	{`a = ...`, `FirstVararg r0`},
	{`if a == nil then u = a end`, `JumpUnlessNil r0 -> 3; SetUpvalue ^u r0`},
	{`if a < 1 then u = a end`, `JumpUnlessLessRK r0 1 -> 3; SetUpvalue ^u r0`},
	{`if a ~= "x" then u = a end`, `JumpIfEqualRK r0 "x" -> 3; SetUpvalue ^u r0`},
	{`while a do a = a.next end`, `JumpUnless r0 -> 6; GetField r0 r0 .next; Loop -> 0`},
	{`for i = a, b do c = i end`, `Move r3 r0; Move r4 r1; Load r5 1; ForPrepare r3 r4 r5 -> 9; Move r2 r3; ForStep r3 r4 r5 -> 6`},
	{`for k in a, b do c = k end`, `Move r3 r0; Move r4 r1; Load r5 nil; Jump -> 7; Move r2 r6; Iterate r3 r4 r5 results=1 @r6; IterateLoop r5 r6 -> 6`},
	{`local x <close> = a`, `Move r3 r0; MarkClose r3; Close r3`},
	{`a = function() return b, u end`, `NewCell r1 r1; Closure r0 n=2 a@1 r1 ^u`},
}

// codeOf returns the instructions of a statement, without the last one if it only returns.
func codeOf(t *testing.T, statement string) string {
	t.Helper()
	main, err := Compile(parsed(t, "local u = ... return function(a, b, c, ...) "+statement+" end"), false)
	if err != nil {
		t.Fatal(err)
	}
	p := main.Children[0]
	var in instruction
	var lines []string
	for start := 0; start < len(p.Code)-1; start = in.end {
		in.decode(p.Code, start)
		lines = append(lines, strings.Join(append([]string{in.op.Format().Name}, p.spell(&in)...), " "))
	}
	return strings.TrimSuffix(strings.Join(lines, "; "), "; ReturnNone")
}

func TestEachStatementGetsItsInstructions(t *testing.T) {
	for _, c := range selections {
		if got := codeOf(t, c.source); got != c.code {
			t.Errorf("%s\n got: %s\nwant: %s", c.source, got, c.code)
		}
	}
}
