package optimise

import (
	"slices"

	"github.com/neap-lua/neap/lower/guess"
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/ssa"
)

// BindCalls fixes each function's C signature, and how each call reaches it.
//
// A call whose callee is proven goes straight to its body. A tail call becomes a call
// and a return: an ordinary call where no chain of tail calls can lead back, and
// otherwise one that goes through the runtime's trampoline.
func BindCalls(p *Program) {
	summaries := infer(p)
	applyFacts(p, summaries)
	functions := p.Functions()
	tailCycles := components(functions, func(in *ir.Instr) *ir.Function {
		if in.Op != ir.OpTailCall {
			return nil
		}
		return provenCallee(in)
	})
	for _, f := range functions {
		f.NeedsThunk = f.NeedsThunk || f.Exposed
		for _, block := range f.Blocks {
			ssa.Rewrite(f, block, func(e *ssa.Emitter, in *ir.Instr) bool {
				if !in.IsCall() {
					return false
				}
				callee := provenCallee(in)
				onCycle := in.Op == ir.OpTailCall && callee != nil && tailCycles[callee] == tailCycles[f]
				if callee != nil && !in.Spread && !onCycle {
					in.Callee = callee
				} else if known := in.Args[0].Known; known != nil {
					known.NeedsThunk = true
				}
				if in.Op == ir.OpTailCall {
					splitTailCall(e, in, summaries[in.Callee])
					return true
				}
				if in.Op == ir.OpIterate && mayBeLibraryIterator(in.Args[0], f.IsHot(block)) && len(in.Results) <= 2 {
					in.Op, in.Primitive = ir.OpPrimitive, "rt_iterate"
					in.Results = append(in.Results, e.Value(ir.TypeAny))[:2]
				} else {
					in.Op = ir.OpCall
				}
				return false
			})
		}
	}
	cycles := components(functions, func(in *ir.Instr) *ir.Function { return in.Callee })
	for _, f := range functions {
		for _, in := range f.Instrs() {
			if in.Callee != nil && cycles[in.Callee] == cycles[f] {
				f.Recursive, f.NeedsThunk = true, true
			}
		}
		chooseSignature(f)
	}
	for _, f := range functions {
		matchResults(f)
	}
}

// mayBeLibraryIterator reports whether a loop is better off with rt_iterate, which has short cuts
// for next and ipairs and is compact, than with a plain call.
func mayBeLibraryIterator(iterator *ir.Value, isHot bool) bool {
	g := iterator.Guess
	if iterator.Known != nil || !isHot || g == nil {
		return iterator.Known == nil
	}
	return g.Vague && g.Types&^ir.TypeFalsy != ir.TypeFunction ||
		slices.Contains(g.Builtins, guess.Symbol("base.next")) || slices.Contains(g.Builtins, guess.Symbol("base.ipairs_step"))
}

func splitTailCall(e *ssa.Emitter, in *ir.Instr, callee *summary) {
	in.Op, in.Tail = ir.OpCall, true
	if callee != nil && !callee.returns {
		e.Append(in)
		e.Effect(ir.OpUnreachable)
		return
	}
	if callee != nil && callee.hasArity() {
		for _, result := range callee.results {
			in.Results = append(in.Results, e.Value(result.types))
		}
	} else {
		in.Open, in.Unsettled, in.Results = true, true, []*ir.Value{e.Value(ir.TypeAny | ir.TypePack)}
	}
	e.Append(in)
	e.Effect(ir.OpReturn, slices.Clone(in.Results)...).Spread = in.Open
}

// maxDirectResults bounds the results that a body gives in C variables.
const maxDirectResults = 8

func chooseSignature(f *ir.Function) {
	first := true
	for _, block := range f.Blocks {
		last := block.Terminator()
		if last.Op != ir.OpReturn {
			continue
		}
		if first {
			f.Returns, first = make([]ir.Type, len(last.Args)), false
		}
		if last.Spread || len(last.Args) != len(f.Returns) || len(last.Args) > maxDirectResults {
			f.Returns, f.ReturnsPack = nil, true
			break
		}
		for i, arg := range last.Args {
			f.Returns[i] |= arg.Type
		}
	}
	for _, block := range f.Blocks {
		ssa.Rewrite(f, block, func(e *ssa.Emitter, in *ir.Instr) bool {
			if in.Op == ir.OpReturn && f.ReturnsPack && (len(in.Args) != 1 || in.Args[0] == f.Varargs) {
				pack := e.Compute(ir.OpPack, ir.TypeAny|ir.TypePack, in.Args...)
				pack.Spread, in.Spread, in.Args = in.Spread, true, []*ir.Value{pack.Result()}
			}
			return false
		})
	}
}

// matchResults makes each direct call take exactly the results that its callee gives.
func matchResults(f *ir.Function) {
	missing := ssa.Substitution{}
	for _, block := range f.Blocks {
		ssa.Rewrite(f, block, func(e *ssa.Emitter, in *ir.Instr) bool {
			if in.Callee == nil || in.Callee.ReturnsPack {
				return false
			}
			wanted, open := in.Results, in.Open
			in.Results, in.Open, in.Unsettled = nil, false, false
			for i, t := range in.Callee.Returns {
				if i < len(wanted) && !open {
					in.Results = append(in.Results, wanted[i])
				} else {
					in.Results = append(in.Results, e.Value(t))
				}
			}
			e.Append(in)
			if open {
				e.Append(in.Derive(ir.OpPack, wanted, slices.Clone(in.Results)...))
				return true
			}
			for _, result := range wanted[min(len(wanted), len(in.Results)):] {
				missing[result] = ir.Nil()
			}
			return true
		})
	}
	f.MapUses(missing.Of)
}

// components applies ir.Components to the graph in which target gives the edge of each instruction.
func components(functions []*ir.Function, target func(*ir.Instr) *ir.Function) map[*ir.Function]int {
	return ir.Components(functions, func(f *ir.Function) []*ir.Function {
		var targets []*ir.Function
		for _, in := range f.Instrs() {
			if callee := target(in); callee != nil {
				targets = append(targets, callee)
			}
		}
		return targets
	})
}
