package bytecode

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/internal/golden"
	"github.com/neap-lua/neap/lower"
	"github.com/neap-lua/neap/lower/ir"
)

func parsed(t *testing.T, source string) *frontend.Chunk {
	t.Helper()
	tree, err := frontend.Parse("=test", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func lowered(t *testing.T, source string) *ir.Chunk {
	t.Helper()
	return lower.Lower(parsed(t, source), lower.Options{SharedUpvalues: true})
}

func TestGoldenDisassembly(t *testing.T) {
	golden.Check(t, "testdata", ".bytecode", func(t *testing.T, _ string, source []byte) string {
		text, err := Dump(parsed(t, string(source)))
		if err != nil {
			t.Fatal(err)
		}
		return text
	})
}

// planned returns a compiler that has given registers to a main function, and has yet to emit it.
func planned(t *testing.T, source string) *compiler {
	t.Helper()
	c := new(compiler)
	c.prepare(lowered(t, source).Functions[0])
	return c
}

func (p *plan) lastStep(op Opcode) *step {
	for i := len(p.steps) - 1; ; i-- {
		if p.steps[i].op == op {
			return &p.steps[i]
		}
	}
}

func wantRejection(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatal("the verifier accepted the code")
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error %q does not mention %q", err, part)
		}
	}
}

// Past 255 constants Lua 5.1.1 gave the 5 and obj.kkk one register, and so squared one of them.
func TestConstantLoadedOverLiveRegisterIsCaught(t *testing.T) {
	var source strings.Builder
	for i := range 256 {
		fmt.Fprintf(&source, "x = %d.5\n", i)
	}
	source.WriteString("local obj = ...\nreturn 5 * obj.kkk")
	if err := planned(t, source.String()).finish(); err != nil {
		t.Fatal(err)
	}

	c := planned(t, source.String())
	five, field := c.plan.lastStep(OpLoad).operands[0], c.plan.lastStep(OpGetField).operands[0]
	c.plan.values[five].register = c.plan.values[field].register
	wantRejection(t, c.finish(), "Mul, line 258", "holds constant 256")
}

func TestValueLeftUnderACallsWindowIsCaught(t *testing.T) {
	c := planned(t, "local f, t = ...\nreturn t.x + f()")
	c.plan.values[c.plan.lastStep(OpGetField).operands[0]].register = int32(c.plan.prototype.FrameSize)
	c.plan.prototype.FrameSize++
	wantRejection(t, c.finish(), "Add", "holds nothing")
}

func TestValueOverwrittenLaterInALoopIsCaught(t *testing.T) {
	c := planned(t, "local f = ...\nlocal n = f.n\nwhile n do f.x = -f.y end")
	c.plan.values[c.plan.lastStep(OpNegate).operands[0]].register = c.plan.values[c.plan.lastStep(OpJumpUnless).operands[0]].register
	wantRejection(t, c.finish(), "JumpUnless", "holds nothing")
}

func TestCopyOfAnOlderValueIsCaught(t *testing.T) {
	c := planned(t, "local f, x = ...\nx = x + 1\nf(x)")
	add := slices.IndexFunc(c.plan.steps, func(s step) bool { return s.op == OpAddRI })
	c.plan.steps[add], c.plan.steps[add+2] = c.plan.steps[add+2], c.plan.steps[add] // copies x, then adds
	wantRejection(t, c.finish(), "Call", "holds nothing")
}

func TestEveryDamagedSourceOperandIsCaught(t *testing.T) {
	source, err := os.ReadFile("testdata/loops.lua")
	if err != nil {
		t.Fatal(err)
	}
	c := planned(t, string(source))
	if err := c.finish(); err != nil {
		t.Fatal(err)
	}
	p, damaged := c.plan.prototype, 0
	var in instruction
	for start := 0; start < len(p.Code)-1; start = in.end {
		in.decode(p.Code, start)
		word := &p.Code[start]
		for i, role := range word.Op.Format().Operands {
			if role != Source && role != Constant {
				continue
			}
			operand := []*uint8{&word.A, &word.B, &word.C}[i]
			for range 255 {
				if *operand++; c.verifier.run(p, &c.emitter.claims) == nil {
					t.Errorf("word %d was accepted with %d as operand %d", start, *operand, i)
				}
				damaged++
			}
			*operand++
		}
	}
	if damaged == 0 {
		t.Error("the code has no operands")
	}
}

func TestJumpIntoAnInstructionIsCaught(t *testing.T) {
	c := planned(t, "while true do x = 1 end")
	if err := c.finish(); err != nil {
		t.Fatal(err)
	}
	code := c.plan.prototype.Code
	code[len(code)-2].setNumber(-1)
	wantRejection(t, c.verifier.run(c.plan.prototype, &c.emitter.claims), "inside an instruction")
}

// The crowded form is otherwise made only for functions of more than 256 registers.
func TestProgramsVerifyInBothForms(t *testing.T) {
	for path, source := range golden.Sources(t, "../../tests/programs/semantics/*.lua") {
		for _, function := range lowered(t, string(source)).Functions {
			for _, crowded := range []bool{false, true} {
				c := new(compiler)
				c.plan.reset(function, crowded)
				c.selector.run(&c.plan, function)
				c.allocator.run(&c.plan)
				if err := c.finish(); err != nil {
					t.Errorf("%s, %s: %v", path, function.Title(), err)
				}
			}
		}
	}
}
