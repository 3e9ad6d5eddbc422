package optimise

import (
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/ssa"
)

// BuildSSA puts every function in static single assignment form.
func BuildSSA(p *Program) {
	for _, f := range p.Functions() {
		for _, block := range f.Blocks {
			ssa.Rewrite(f, block, normalise)
		}
		ssa.Restore(f)
		ssa.RemoveUnused(f)
		for id, depth := range f.LoopDepths() {
			f.Blocks[id].Once = depth == 0 && f.Parent == nil
		}
	}
}

// normalise spells a few operations in the way that later passes expect.
func normalise(e *ssa.Emitter, in *ir.Instr) bool {
	switch in.Op {
	case ir.OpForPrepare, ir.OpForStep:
		// The loop's variable is a copy of its index, and a constant step stays one.
		last := len(in.Results) - 1
		variable := in.Results[last]
		in.Results = in.Results[:last]
		e.Append(in)
		e.Move(variable, in.Results[1])
		if step := in.Args[2]; in.Op == ir.OpForPrepare && step.Const != nil && step.Type.Is(ir.TypeNumber) {
			e.Move(in.Results[3], step)
		}
		return true
	case ir.OpEqual:
		for i, arg := range in.Args {
			if arg.Const != nil && arg.Type.Is(ir.TypeNil|ir.TypeBool) {
				in.Op, in.Mask, in.Args, in.Names = ir.OpIsType, arg.Type, []*ir.Value{in.Args[1-i]}, nil
				break
			}
		}
	default:
	}
	return false
}
