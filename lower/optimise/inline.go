package optimise

import (
	"cmp"
	"slices"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/ssa"
)

// The limits of inlining, in instructions.
const (
	tinyFunction     = 14  // is no larger than a call of it
	smallFunction    = 45  // is inlined in any hot code
	largeFunction    = 160 // is inlined where it meets a closure or a fresh table, or in a loop
	maxInlinedCaller = 700
	fewTargets       = 3 // of one call
	manyTargets      = 16
	directCall       = 3 // is the cost of testing for one of them, and calling it
	maxInlineDepth   = 8
)

// Inline replaces calls in hot code by the bodies of their callees. Where the callee is
// only a guess, a test comes first, and the call stays for when it fails:
//
//	area = shape:area()    becomes    method = shape.area
//	                                  if method is Circle.area then area = pi * shape.r ^ 2
//	                                  else area = method(shape) end
//
// A likely callee that is too large is called directly instead. Operators that are
// likely to meet a metamethod first become calls of it.
//
// It reports whether it changed anything.
func Inline(p *Program) bool { return inline(p, fewTargets) }

// Dispatch is Inline for the calls that still have many likely callees. A chain of tests and
// direct calls takes about half as long as an indirect call whose target varies.
func Dispatch(p *Program) bool { return inline(p, manyTargets) }

func inline(p *Program, maxTargets int) (changed bool) {
	if p.InspectsFrames {
		return false
	}
	functions := p.Functions()
	cycles := ir.Components(functions, func(f *ir.Function) []*ir.Function {
		var callees []*ir.Function
		for block, in := range f.Instrs() {
			if targets := likelyCallees(in); !block.Cold && len(targets) <= maxTargets {
				callees = append(callees, targets...)
			}
		}
		return callees
	})
	slices.SortStableFunc(functions, func(a, b *ir.Function) int { return cmp.Compare(cycles[a], cycles[b]) })
	for _, f := range functions {
		if f.Compact {
			continue
		}
		n := &inliner{p: p, maxTargets: maxTargets, f: f, cycles: cycles, size: hotSize(f), definitions: f.Definitions()}
		if isWorthUnrolling(f) {
			n.originals = map[*ir.Function]*ir.Function{f: copyOfBody(f)}
		}
		depths := f.LoopDepths()
		for _, block := range f.Blocks {
			if n.inLoop = depths[block.ID] > 0; f.IsHot(block) {
				ssa.Rewrite(f, block, n.expand)
			}
		}
		if n.changed {
			ssa.Restore(f)
			changed = true
		}
	}
	return changed
}

func likelyCallees(in *ir.Instr) []*ir.Function {
	switch {
	case in.Handler != nil:
		return in.Handler.Functions
	case !in.IsCall():
		return nil
	case provenCallee(in) != nil:
		return []*ir.Function{provenCallee(in)}
	case in.Args[0].Guess != nil:
		return in.Args[0].Guess.Functions
	default:
		return nil
	}
}

type inliner struct {
	p           *Program
	f           *ir.Function
	originals   map[*ir.Function]*ir.Function // callees as they were, where they may have changed since
	cycles      map[*ir.Function]int
	definitions ir.Definitions
	maxTargets  int
	size        int
	inLoop      bool
	changed     bool
}

func (n *inliner) expand(e *ssa.Emitter, in *ir.Instr) bool {
	targets := likelyCallees(in)
	switch {
	case len(targets) == 0 || len(targets) > n.maxTargets || in.Tried:
		return false
	case in.Handler != nil:
		return n.callHandler(e, in)
	case provenCallee(in) != nil:
		if !n.isWorthInlining(in, targets[0], false) {
			return false
		}
		join := n.newJoin(e, in)
		n.inline(e, in, in.Args[0], targets[0], join)
		n.finish(e, join)
		return true
	}
	if isCertain(in) && (len(targets) == 1 || n.isWorthDispatching(in, len(targets))) {
		n.spend(directCall * (len(targets) - 1))
	} else {
		targets = slices.DeleteFunc(slices.Clone(targets), func(callee *ir.Function) bool { return !n.isWorthInlining(in, callee, len(targets) > 1) })
	}
	if len(targets) == 0 || targets[0].Parent == nil || in.Spread && targets[0].Varargs != nil && len(targets) == 1 {
		return false
	}
	join, fallback := n.newJoin(e, in), e.NewBlock()
	fallback.Cold = isCertain(in) && len(targets) == len(likelyCallees(in))
	for i, callee := range targets {
		otherwise := fallback
		if i+1 < len(targets) {
			otherwise = e.NewBlock()
		}
		closure := requireCallee(e, in, callee, otherwise)
		if n.isWorthInlining(in, callee, len(targets) > 1) {
			n.inline(e, in, closure, callee, join)
		} else {
			direct := withArguments(e, in, callee)
			direct.Args[0] = closure
			n.finishArm(e, direct, join)
		}
		e.Block = otherwise
	}
	in.Tried = true
	n.finishArm(e, in, join)
	n.finish(e, join)
	return true
}

// isCertain reports whether a call is expected to reach nothing but its likely callees.
func isCertain(call *ir.Instr) bool {
	return provenCallee(call) != nil || !call.Args[0].Guess.Vague && len(call.Args[0].Guess.Builtins) == 0
}

// requireCallee leaves unless a call reaches a function, and returns that function's closure.
func requireCallee(e *ssa.Emitter, call *ir.Instr, callee *ir.Function, otherwise *ir.Block) *ir.Value {
	test := e.Compute(ir.OpIsFunction, ir.TypeBool, call.Args[0])
	test.Function = callee
	e.OptionalGuard(test.Result(), otherwise)
	closure := e.Compute(ir.OpNarrow, callee.ClosureType(), call.Args[0])
	closure.Mask, closure.Function, closure.Result().Known = ir.TypeFunction, callee, callee
	return closure.Result()
}

// newJoin returns the block that follows a call, unless that is a tail call.
func (n *inliner) newJoin(e *ssa.Emitter, call *ir.Instr) *ir.Block {
	if n.changed = true; call.Op == ir.OpTailCall {
		return nil
	}
	return e.NewBlock()
}

func (n *inliner) finish(e *ssa.Emitter, join *ir.Block) {
	if join != nil {
		e.Block = join
	}
}

func (n *inliner) finishArm(e *ssa.Emitter, in *ir.Instr, join *ir.Block) {
	if e.Append(in); join != nil {
		e.Jump(join)
	}
}

func (n *inliner) spend(size int) {
	n.size += size
	n.p.inliningBudget -= size
}

func (n *inliner) isWorthDispatching(call *ir.Instr, targets int) bool {
	return call.Op != ir.OpTailCall && !call.Spread && directCall*targets <= n.p.inliningBudget && n.size < maxInlinedCaller
}

func (n *inliner) isWorthInlining(call *ir.Instr, callee *ir.Function, isOneOfMany bool) bool {
	if callee == n.f {
		original := n.originals[callee]
		return original != nil && call.Inlined == nil && call.Op != ir.OpTailCall && !call.Spread && hotSize(original) <= n.p.inliningBudget
	}
	depth := 0
	for outer := call; outer != nil; outer = outer.Inlined {
		if depth++; outer.Source(n.f) == callee || depth > maxInlineDepth {
			return false
		}
	}
	if callee.Parent == nil || callee.Compact || call.Spread && callee.Varargs != nil {
		return false
	}
	size, limit := hotSize(callee), smallFunction
	switch {
	case size <= tinyFunction:
		return n.size < maxFastFunction && (size <= tinyFunction/2 || n.p.inliningBudget > 0)
	case isOneOfMany || n.cycles[callee] == n.cycles[n.f] || countSelfCalls(callee) > 0:
		limit = 2 * tinyFunction
	case slices.ContainsFunc(call.Args[1:], n.isClosure):
		limit = largeFunction
	case len(callee.Loops()) > 0: // it takes much longer than a call does
		limit = 2 * tinyFunction
	case n.inLoop || slices.ContainsFunc(call.Args[1:], n.isFreshTable):
		limit = largeFunction / 2
	}
	return size <= limit && n.size+size <= maxInlinedCaller && size <= n.p.inliningBudget
}

func countSelfCalls(f *ir.Function) (count int) {
	for block, in := range f.Instrs() {
		if !block.Cold && slices.Contains(likelyCallees(in), f) {
			count++
		}
	}
	return count
}

// isWorthUnrolling reports whether a function is small and recursive. One level of it inlined
// saves half of its calls, or more where they branch.
func isWorthUnrolling(f *ir.Function) bool {
	calls := countSelfCalls(f)
	return calls > 0 && hotSize(f) <= smallFunction && calls*hotSize(f) <= largeFunction/2 && len(f.Loops()) == 0
}

func (n *inliner) isClosure(value *ir.Value) bool {
	return value.Known != nil && value.Type.Is(ir.TypeFunction)
}

func (n *inliner) isFreshTable(value *ir.Value) bool {
	return n.definitions.Of(value, ir.OpNewTable) != nil
}
