package speculate

import (
	"slices"

	"github.com/neap-lua/neap/lower/guess"
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
	"github.com/neap-lua/neap/lower/ssa"
)

// invariants returns the reads, and the arithmetic for their keys, that every round of
// an innermost loop makes with the same outcome.
func invariants(facts Facts, loop ir.Loop, always []*ir.Block) []*ir.Instr {
	inside := map[*ir.Value]bool{}
	var stores []*ir.Instr
	for _, block := range loop.Blocks {
		for _, param := range block.Params {
			inside[param] = true
		}
		for _, in := range block.Instrs {
			for _, result := range in.Results {
				inside[result] = true
			}
			switch {
			case block.Cold:
			case mayRunLua(facts, in), block != loop.Header && slices.ContainsFunc(block.Succs, func(edge ir.Edge) bool {
				return edge.To.ID <= block.ID && edge.To != loop.Header
			}):
				return nil
			case len(in.Results) == 0 && len(in.Args) > 0 && in.Op != ir.OpKeep:
				stores = append(stores, in)
			}
		}
	}
	var found []*ir.Instr
	for _, block := range always {
		for _, in := range block.Instrs {
			e, isReusable := expressionOf(in)
			if isReusable && hasFastForm(in) && !slices.ContainsFunc(in.Args, func(arg *ir.Value) bool { return inside[arg] }) &&
				!slices.ContainsFunc(stores, func(store *ir.Instr) bool { return isLikelyToChange(store, in, e) }) {
				found, inside[in.Result()] = append(found, in), false
			}
		}
	}
	return withoutIdleArithmetic(found)
}

func hasFastForm(in *ir.Instr) bool {
	if in.Op == ir.OpMethod && !in.Overloaded {
		_, isNamed := ir.ConstantKey(in)
		return isNamed
	}
	return ssa.IsRemovable(in) || demand(in, 0, provenType) != 0 && (in.Op == ir.OpGet || demand(in, 1, provenType) != 0)
}

// mayRunLua reports whether the fast copy of a loop is likely to run Lua code for an
// instruction. One that allocates brings a safepoint, where finalizers run.
func mayRunLua(facts Facts, in *ir.Instr) bool {
	switch in.Op {
	case ir.OpCall, ir.OpTailCall, ir.OpIterate:
		name := guess.BuiltinName(in.Args[0])
		return intrinsicsOf(name) == nil && name != "base_assert" || facts.WatchesLifetimes && name == "string_sub"
	case ir.OpNewTable, ir.OpClosure, ir.OpNewCell, ir.OpPack:
		return facts.WatchesLifetimes
	case ir.OpConcat, ir.OpDataTable, ir.OpInitItems, ir.OpInitField, ir.OpMarkClose:
		return true
	default:
		return in.Overloaded || in.Primitive == primitive.Pace
	}
}

func isLikelyToChange(store, read *ir.Instr, e expression) bool {
	if e.op != ir.OpGet || store.Op != ir.OpSet && store.Op != ir.OpCall {
		return mayAssign(store, e)
	}
	readName, readsName := ir.ConstantKey(read)
	name, storesName := ir.ConstantKey(store)
	switch {
	case store.Op == ir.OpCall:
		return !readsName
	case storesName:
		return readsName && name == readName
	case readsName:
		return likelyTypes(store.Args[1], store.Args[1].Type) != ir.TypeInt
	default:
		return !store.Scalars || likelyTypes(read.Result(), read.Result().Type) != ir.TypeTable
	}
}

// withoutIdleArithmetic keeps the table reads and what they need; the C compiler moves the rest.
func withoutIdleArithmetic(instrs []*ir.Instr) []*ir.Instr {
	const most = 32
	needed := map[*ir.Value]bool{}
	var kept []*ir.Instr
	for _, in := range slices.Backward(instrs[:min(len(instrs), most)]) {
		isLoad := in.Op != ir.OpAdd && in.Op != ir.OpSub && in.Op != ir.OpMul
		if needed[in.Result()] || isLoad && (in.Op == ir.OpGet || in.Op == ir.OpMethod || in.Result().Type&(in.Result().Type-1) != 0) {
			kept = append(kept, in)
			for _, arg := range in.Args {
				needed[arg] = true
			}
		}
	}
	slices.Reverse(kept)
	return kept
}

// hoisted is an invariant of a loop, as every way to the loop's top computes it.
type hoisted struct {
	source *ir.Instr
	value  *ir.Value // has its result throughout the loop
	types  ir.Type
}

// withOperands returns a copy of an instruction with some of its operands replaced.
func (s *speculator) withOperands(in *ir.Instr, replaced ssa.Substitution) *ir.Instr {
	in = in.Clone()
	for i, arg := range in.Args {
		in.Args[i] = s.resolved(replaced.Of(arg))
	}
	return in
}

// hoist computes a loop's invariants on the way to its top.
func (s *speculator) hoist(h *header, otherwise *ir.Block) {
	at, computed := s.At, ssa.Substitution{}
	s.checkpoint = &checkpoint{exit: otherwise}
	for _, invariant := range h.invariants {
		in := s.withOperands(invariant.source, computed)
		s.At, in.Results[0] = invariant.source, ssa.Twin(s.Func, invariant.value)
		if computed[invariant.source.Result()] = in.Result(); !invariant.types.May(ir.TypeNil) {
			s.plan.soon[in.Result()] = invariant.types
		}
		e, _ := expressionOf(in)
		if earlier := s.available[e]; earlier != nil {
			s.assign(in.Result(), earlier)
		} else if ssa.IsRemovable(in) {
			s.appendTyped(in)
		} else if !s.specialise(in) {
			s.require(ir.Bool(false))
			s.assign(in.Result(), ir.Nil())
		}
		s.requireType(s.resolved(in.Result()), invariant.types)
		s.available[e] = s.resolved(in.Result())
	}
	values := make([]*ir.Value, len(h.invariants))
	for i, invariant := range h.invariants {
		values[i] = s.Value(ir.TypeAny)
		s.Move(values[i], s.resolved(computed[invariant.source.Result()]))
	}
	for i, invariant := range h.invariants {
		s.Move(invariant.value, values[i])
	}
	s.At = at
}

// knowInvariants makes a loop's invariants available at its top.
func (s *speculator) knowInvariants(h *header) {
	computed := ssa.Substitution{}
	for _, invariant := range h.invariants {
		e, _ := expressionOf(s.withOperands(invariant.source, computed))
		if s.available[e] == nil {
			s.available[e], s.types[invariant.value] = invariant.value, invariant.types
		}
		computed[invariant.source.Result()] = s.available[e]
	}
}
