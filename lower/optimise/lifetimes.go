package optimise

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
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
				rewriteBlock(f, block, keepUntilAssigned)
			}
			pinAllocations(f)
			continue
		}
		for _, block := range f.Blocks {
			block.Instrs = slices.DeleteFunc(block.Instrs, func(in *ir.Instr) bool { return in.Op == ir.OpKeep })
		}
	}
}

func keepUntilAssigned(e *emitter, in *ir.Instr) bool {
	if !in.Assigns {
		return false
	}
	variables := in.Results
	in.Results = twins(e.f, variables)
	e.append(in)
	for i, variable := range variables {
		if variable.Variable != nil {
			e.effect(ir.OpKeep, variable)
		}
		e.move(variable, in.Results[i])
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
