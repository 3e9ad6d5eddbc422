package optimise

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/ssa"
)

// maxTailCycle bounds the instructions of all functions of a cycle that becomes a loop.
const maxTailCycle = 200

// LoopTailCycles turns a small cycle of likely tail calls into a loop. Each function of the
// cycle gets one copy of every body, and a tail call of one becomes a test and a jump:
//
//	function even(n) ... return odd(n - 1) end     function even(n) ... goto odd
//	function odd(n) ... return even(n - 1) end       ::odd:: ... goto even
//	                                                 ::even:: ... goto odd
func LoopTailCycles(p *Program) {
	if p.ReadsItsStack || p.InspectsFrames {
		return
	}
	functions := p.Functions()
	cycles := ir.Components(functions, func(f *ir.Function) []*ir.Function {
		var callees []*ir.Function
		for _, block := range f.Blocks {
			callees = append(callees, likelyTailCallees(f, block)...)
		}
		return callees
	})
	sizes, originals := map[int]int{}, map[*ir.Function]*ir.Function{}
	for _, f := range functions {
		sizes[cycles[f]] += hotSize(f)
	}
	for _, f := range functions {
		if sizes[cycles[f]] <= maxTailCycle && slices.ContainsFunc(f.Blocks, func(block *ir.Block) bool {
			return len(tailCalleesInCycle(f, block, cycles)) > 0
		}) {
			originals[f] = copyOfBody(f)
		}
	}
	for _, f := range functions {
		if originals[f] != nil && sizes[cycles[f]] <= p.inliningBudget {
			loop := tailLoop{&inliner{p: p, f: f, cycles: cycles, originals: originals}, map[*ir.Function]*ir.Block{}}
			loop.run()
		}
	}
}

// likelyTailCallees returns the functions that a block's tail call may become a jump to.
func likelyTailCallees(f *ir.Function, block *ir.Block) []*ir.Function {
	call := block.Terminator()
	if call.Op != ir.OpTailCall || call.Spread || call.Handler != nil || !f.IsHot(block) || len(likelyCallees(call)) > manyTargets {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(likelyCallees(call)), func(callee *ir.Function) bool {
		return callee.Varargs != nil || callee.Parent == nil
	})
}

func tailCalleesInCycle(f *ir.Function, block *ir.Block, cycles map[*ir.Function]int) []*ir.Function {
	return slices.DeleteFunc(likelyTailCallees(f, block), func(callee *ir.Function) bool { return cycles[callee] != cycles[f] })
}

type tailLoop struct {
	*inliner
	entries map[*ir.Function]*ir.Block // each takes a closure, then its arguments
}

func (l tailLoop) run() {
	for _, param := range l.f.Params {
		if param.Variable != nil {
			param.Variable.Reassigned = true // the loop must not keep its first value alive
		}
	}
	for i := 0; i < len(l.f.Blocks); i++ { // the copies are added at the end
		block := l.f.Blocks[i]
		call := block.Terminator()
		callees := tailCalleesInCycle(l.f, block, l.cycles)
		if len(callees) == 0 || call.Tried {
			continue
		}
		block.Instrs = block.Instrs[:len(block.Instrs)-1]
		e := &ssa.Emitter{Func: l.f, Block: block, At: call}
		for _, callee := range callees {
			otherwise := e.NewBlock()
			closure := requireCallee(e, call, callee, otherwise)
			e.Jump(l.entry(call, callee), append([]*ir.Value{closure}, ssa.Padded(call.Args[1:], len(callee.Params))...)...)
			e.Block = otherwise
		}
		e.Block.Cold = len(callees) == len(likelyCallees(call)) && isCertain(call)
		call.Tried = true
		e.Append(call)
	}
	ssa.Restore(l.f)
}

func (l tailLoop) entry(call *ir.Instr, callee *ir.Function) *ir.Block {
	if l.entries[callee] == nil {
		entry := l.f.NewBlock()
		entry.Params, l.entries[callee] = ssa.Twins(l.f, slices.Concat([]*ir.Value{callee.Self}, callee.Params)), entry
		// Whichever function jumps here has logically returned, so one site stands for them all.
		site := call.Derive(ir.OpTailCall, nil, entry.Params...)
		site.Inlined, site.Origin = nil, nil
		l.inline(&ssa.Emitter{Func: l.f, Block: entry, At: site}, site, entry.Params[0], callee, nil)
	}
	return l.entries[callee]
}
