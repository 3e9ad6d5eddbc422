package optimise

import (
	"slices"

	"github.com/neap-lua/neap/lower/guess"
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
	"github.com/neap-lua/neap/lower/ssa"
)

// Infer proves types and callees across the whole program, and folds what they decide.
func Infer(p *Program) { applyFacts(p, infer(p)) }

func applyFacts(p *Program, summaries map[*ir.Function]*summary) {
	for _, f := range p.Functions() {
		if s := summaries[f]; s.called {
			cutUnreached(f, summaries)
			simplify(f, summaries)
		} else {
			stop := f.Blocks[0].Instrs[0].Derive(ir.OpUnreachable, nil)
			f.Blocks = []*ir.Block{{Instrs: []*ir.Instr{stop}}}
		}
	}
	removeUnmadeFunctions(p)
}

// cutUnreached ends each block at the first instruction that control never passes.
func cutUnreached(f *ir.Function, summaries map[*ir.Function]*summary) {
	for _, block := range f.Blocks {
		for i, in := range block.Instrs {
			callee := provenCallee(in)
			switch {
			case callee != nil && in.Op != ir.OpTailCall && !summaries[callee].returns:
				in.Results, in.Open = nil, false
				i++
			case len(in.Results) > 0 && in.Result().Type == 0:
			default:
				continue
			}
			block.Instrs, block.Succs = append(block.Instrs[:i], in.Derive(ir.OpUnreachable, nil)), nil
			break
		}
	}
}

// provenCallee returns the function that a call is sure to reach.
func provenCallee(in *ir.Instr) *ir.Function {
	if !in.IsCall() || !in.Args[0].Type.Is(ir.TypeFunction) {
		return nil
	}
	return in.Args[0].Known
}

// simplifier folds single instructions, in an order that has definitions first.
type simplifier struct {
	summaries   map[*ir.Function]*summary
	definitions ir.Definitions
	replaced    ssa.Substitution
}

func simplify(f *ir.Function, summaries map[*ir.Function]*summary) {
	s := &simplifier{summaries: summaries, definitions: f.Definitions(), replaced: ssa.Substitution{}}
	for _, block := range f.Blocks {
		for _, param := range block.Params {
			s.foldSingleton(param)
		}
		ssa.Rewrite(f, block, s.fold)
		s.foldBranch(block)
	}
	f.MapUses(s.replaced.Of)
	f.Order()
	ssa.RemoveRedundantParams(f)
	ssa.RemoveUnused(f)
	ssa.MergeBlocks(f)
}

func (s *simplifier) foldSingleton(value *ir.Value) {
	switch value.Type {
	case ir.TypeNil:
		s.replaced[value] = ir.Nil()
	case ir.TypeFalse, ir.TypeTrue:
		s.replaced[value] = ir.Bool(value.Type == ir.TypeTrue)
	default:
		if value.Type == ir.TypeLightFunction && value.Known != nil && value.Known.Storage == ir.InStaticData {
			s.replaced[value] = ir.ClosureOf(value.Known)
		}
	}
}

var ipairsFunction = guess.Builtin("base.ipairs")

func (s *simplifier) foldBranch(block *ir.Block) {
	branch := block.Terminator()
	if branch.Op != ir.OpBranch {
		return
	}
	for negation := s.definitions.Of(branch.Args[0], ir.OpNot); negation != nil; {
		branch.Args[0] = negation.Args[0]
		slices.Reverse(block.Succs)
		negation = s.definitions.Of(branch.Args[0], ir.OpNot)
	}
	for i, taking := range ir.BranchTypes {
		if condition := branch.Args[0].Type; condition != 0 && condition.Is(taking) {
			branch.Op, branch.Args, block.Succs = ir.OpJump, nil, block.Succs[i:i+1]
			return
		}
	}
}

// replace drops an instruction in favour of values that already exist.
func (s *simplifier) replace(in *ir.Instr, values ...*ir.Value) bool {
	for i, value := range ssa.Padded(values, len(in.Results)) {
		s.replaced[in.Results[i]] = value
	}
	return true
}

func (s *simplifier) fold(e *ssa.Emitter, in *ir.Instr) bool {
	s.replaced.ApplyTo(in.Args)
	s.splicePack(in)
	for _, result := range in.Results {
		s.foldSingleton(result)
	}
	switch in.Op {
	case ir.OpNarrow:
		return in.Args[0].Type.Is(in.Mask) && (in.Function == nil || in.Function == in.Args[0].Known) && s.replace(in, in.Args[0])
	case ir.OpKeep:
		in.Args = slices.DeleteFunc(in.Args, func(arg *ir.Value) bool {
			return arg.Const != nil || !arg.Type.May(ir.TypeCounted|ir.TypeSlot)
		})
		return len(in.Args) == 0
	case ir.OpEqual:
		a, b := in.Args[0], in.Args[1]
		return a.Const != nil && b.Const != nil && a.Type|b.Type == ir.TypeString && s.replace(in, ir.Bool(ir.Same(a, b)))
	case ir.OpMarkClose, ir.OpClose:
		return in.Args[0].Type.Is(ir.TypeFalsy)
	case ir.OpPack:
		return len(in.Args) == 1 && in.Args[0] != e.Func.Varargs && s.replace(in, in.Args[0])
	case ir.OpUnpack:
		if pack := s.definitions.Of(in.Args[0], ir.OpPack); pack != nil && !pack.Spread {
			return s.replace(in, pack.Args...)
		}
		return !in.Args[0].Type.May(ir.TypePack) && s.replace(in, in.Args[0])
	case ir.OpCapture:
		closure := s.definitions.Of(s.definitions.Root(in.Args[0]), ir.OpClosure)
		return closure != nil && closure.Function == in.Function && in.Variable.Mode != ir.CaptureInContext &&
			!in.Function.Chunk.SharedUpvalues && s.replace(in, closure.Args[in.Index])
	case ir.OpCall:
		if ir.Same(in.Args[0], ipairsFunction) && len(in.Fixed()) > 1 && !in.Open { // which looks at nothing
			return s.replace(in, guess.Builtin("base.ipairs_step"), in.Args[1], ir.Int(0))
		}
		return s.closeOpenCall(e, in)
	case ir.OpForPrepare:
		if primitive.BothAre(in, ir.TypeInt) && in.Args[1].Type == ir.TypeInt && (in.Nonzero || ir.IsNonzero(in.Args[2])) {
			runs := e.Primitive("rt_int_for_runs", ir.TypeBool, in.Args...).Result()
			return s.replace(in, runs, in.Args[0], in.Args[1], in.Args[2])
		}
	default:
	}
	return false
}

// splicePack spreads a pack at compile time, where its values are known.
func (s *simplifier) splicePack(in *ir.Instr) {
	for in.Spread {
		last := in.Args[len(in.Args)-1]
		pack := s.definitions.Of(last, ir.OpPack)
		if pack == nil {
			in.Spread = last.Type.May(ir.TypePack)
			return
		}
		in.Args, in.Spread = slices.Concat(in.Fixed(), pack.Args), pack.Spread
	}
}

// closeOpenCall asks a callee for exactly the results that it always gives.
func (s *simplifier) closeOpenCall(e *ssa.Emitter, in *ir.Instr) bool {
	callee := provenCallee(in)
	if !in.Open || callee == nil {
		return false
	}
	if !s.summaries[callee].hasArity() {
		return false
	}
	count := s.summaries[callee].most
	in.Open = false
	if count == 1 {
		return false
	}
	pack := in.Derive(ir.OpPack, in.Results)
	in.Results = nil
	for range count {
		in.Results = append(in.Results, e.Value(ir.TypeAny))
	}
	pack.Args = slices.Clone(in.Results)
	s.definitions[pack.Result().ID] = pack
	e.Append(in)
	e.Append(pack)
	return true
}
