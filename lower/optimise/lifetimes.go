package optimise

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
	"github.com/neap-lua/neap/lower/ssa"
)

// SettleLifetimes decides between last use and scope exit. Where no program
// could tell the difference it drops the instructions that keep variables in
// scope. Elsewhere it also keeps a variable's old value until it is overwritten:
//
//	x = f()    becomes    t = f(); keep x; x = t
//
// It runs before BuildSSA, while a variable is still one register.
func SettleLifetimes(p *Program) {
	for _, f := range p.Functions() {
		if p.WatchesLifetimes && !f.Chunk.Library {
			for _, block := range f.Blocks {
				ssa.Rewrite(f, block, keepUntilAssigned)
			}
			pinAllocations(f)
			if p.NamesLifetimes {
				paceWaitingLoops(f)
			}
			continue
		}
		for _, block := range f.Blocks {
			block.Instrs = slices.DeleteFunc(block.Instrs, func(in *ir.Instr) bool { return in.Op == ir.OpKeep })
		}
	}
}

func keepUntilAssigned(e *ssa.Emitter, in *ir.Instr) bool {
	if !in.Assigns {
		return false
	}
	variables := in.Results
	in.Results = ssa.Twins(e.Func, variables)
	e.Append(in)
	for i, variable := range variables {
		if variable.Variable != nil {
			e.Effect(ir.OpKeep, variable)
		}
		e.Move(variable, in.Results[i])
	}
	return true
}

// pinAllocations protects what a loop allocates only to make the collector run:
//
//	repeat local garbage = {} until finalized
func pinAllocations(f *ir.Function) {
	f.Order()
	used := make([]bool, f.NumValues)
	for _, in := range f.Instrs() {
		for _, arg := range in.Args {
			if arg.Const == nil && in.Op != ir.OpKeep && (in.Op != ir.OpMove || in.Result().Variable == nil) {
				used[arg.ID] = true
			}
		}
	}
	for block, depth := range f.LoopDepths() {
		for _, in := range f.Blocks[block].Instrs {
			in.Pinned = depth > 0 && (in.Op == ir.OpNewTable || in.Op == ir.OpClosure) && !used[in.Result().ID]
		}
	}
}

// paceWaitingLoops keeps the collector going in a loop that may be waiting for it, even if
// later passes remove every allocation from the loop and from what it calls.
func paceWaitingLoops(f *ir.Function) {
	for _, loop := range f.Loops() {
		allocates, isFor := false, loop.Header.Instrs[0].Op == ir.OpIterate
		for _, latch := range loop.Latches {
			isFor = isFor || slices.ContainsFunc(latch.From.Instrs, func(in *ir.Instr) bool { return in.Op == ir.OpForStep })
		}
		for _, block := range loop.Blocks {
			allocates = allocates || slices.ContainsFunc(block.Instrs, func(in *ir.Instr) bool {
				return in.IsCall() || in.Op == ir.OpNewTable || in.Op == ir.OpClosure
			})
		}
		if allocates && !isFor {
			pace := loop.Header.Instrs[0].Derive(ir.OpPrimitive, nil)
			pace.Primitive, pace.Pinned = primitive.Pace, true
			loop.Header.Instrs = slices.Insert(loop.Header.Instrs, 0, pace)
		}
	}
}
