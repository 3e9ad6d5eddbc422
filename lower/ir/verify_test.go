package ir

import (
	"strings"
	"testing"
)

// diamond returns "if p then x = 1 else x = 2 end return x".
func diamond() *Function {
	f := &Function{}
	f.Self, f.Params = f.NewValue(), []*Value{f.NewValue()}
	x := f.NewValue()
	entry, left, right, join := f.NewBlock(), f.NewBlock(), f.NewBlock(), f.NewBlock()
	entry.Instrs, entry.Succs = []*Instr{{Op: OpBranch, Args: f.Params}}, []Edge{{To: left}, {To: right}}
	for i, block := range []*Block{left, right} {
		block.Instrs = []*Instr{{Op: OpMove, Results: []*Value{x}, Args: []*Value{Int(int64(i))}}, {Op: OpJump}}
		block.Succs = []Edge{{To: join}}
	}
	join.Instrs = []*Instr{{Op: OpReturn, Args: []*Value{x}}}
	return f
}

func TestVerifyRejectsEachFault(t *testing.T) {
	if err := Verify(diamond()); err != nil {
		t.Fatal(err)
	}
	for want, spoil := range map[string]func(blocks []*Block){
		"read before it is written": func(b []*Block) { b[2].Instrs = b[2].Instrs[1:] },
		"one terminator":            func(b []*Block) { b[1].Instrs = b[1].Instrs[:1] },
		"no instructions":           func(b []*Block) { b[1].Instrs = nil },
		"number of arguments":       func(b []*Block) { b[1].Instrs[0].Op = OpAdd },
		"number of results":         func(b []*Block) { b[1].Instrs[0].Results = nil },
		"writes the constant":       func(b []*Block) { b[1].Instrs[0].Results[0] = Nil() },
		"operand is missing":        func(b []*Block) { b[3].Instrs[0].Args[0] = nil },
		"another function":          func(b []*Block) { b[3].Instrs[0].Args[0] = &Value{ID: 1} },
		"has 1 successors":          func(b []*Block) { b[0].Succs = b[0].Succs[:1] },
		"leads to the entry":        func(b []*Block) { b[1].Succs[0].To = b[0] },
		"needs 1 arguments":         func(b []*Block) { b[3].Params = b[3].Instrs[0].Args },
		"has ID 7":                  func(b []*Block) { b[0].ID = 7 },
		"no such capture":           func(b []*Block) { b[1].Instrs[0].Op = OpCapture },
	} {
		f := diamond()
		spoil(f.Blocks)
		if err := Verify(f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
