package speculate

import (
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
	"github.com/neap-lua/neap/lower/ssa"
)

// specialise emits the fast form of an instruction, or reports that it has none.
func (s *speculator) specialise(in *ir.Instr) bool {
	var table *virtual
	if len(in.Args) > 0 {
		table = s.virtuals[in.Args[0]]
	}
	switch in.Op {
	case ir.OpNewTable:
		return s.newVirtual(in)
	case ir.OpGet, ir.OpMethod:
		return table != nil && s.getVirtual(in, table) || s.get(in)
	case ir.OpSet:
		return table != nil && s.setVirtual(in, table) || s.set(in)
	case ir.OpInitField:
		return table != nil && s.setVirtual(in, table)
	case ir.OpCall, ir.OpTailCall, ir.OpIterate:
		return s.intrinsic(in)
	case ir.OpCellSet, ir.OpStaticSet, ir.OpCaptureSet:
		s.setVariable(in)
	case ir.OpIsFunction:
		if in.Args[0].Const == nil {
			return false
		}
		s.assign(in.Result(), ir.Bool(in.Args[0].Const.Function == in.Function))
	case ir.OpKeep:
		s.keepVirtuals(in)
	case ir.OpIsType, ir.OpNot:
		if in.Op == ir.OpIsType {
			s.sources[in.Result()] = in
		}
		outcome := primitive.ResultType(in, []ir.Type{s.typeOf(in.Args[0])}, 0)
		if outcome == ir.TypeBool {
			return false
		}
		s.assign(in.Result(), ir.Bool(outcome == ir.TypeTrue))
	case ir.OpNarrow:
		if in.Function != nil && in.Args[0].Const == nil {
			return false
		}
		s.assign(in.Result(), in.Args[0])
		s.assume(in.Result(), in.Mask)
	case ir.OpUnpack:
		if s.typeOf(in.Args[0]).May(ir.TypePack) {
			return false
		}
		s.give(in, in.Args[0])
	case ir.OpMarkClose, ir.OpClose:
		return s.typeOf(in.Args[0]).Is(ir.TypeFalsy)
	case ir.OpPrimitive:
		return s.askVirtual(in)
	case ir.OpEqual:
		return s.equal(in)
	case ir.OpLength:
		return s.length(in)
	default:
		return s.arithmetic(in)
	}
	return true
}

// give assigns an instruction's results, or returns the values if it is a tail call.
func (s *speculator) give(in *ir.Instr, values ...*ir.Value) {
	switch {
	case in.Op == ir.OpTailCall:
		s.realise(values...)
		s.Effect(ir.OpReturn, values...)
	case in.Open && len(values) != 1:
		s.realise(values...)
		s.Append(in.Derive(ir.OpPack, in.Results, values...))
	default:
		for i, value := range ssa.Padded(values, len(in.Results)) {
			s.assign(in.Results[i], value)
		}
	}
}

// giveUnlessFailed makes a primitive's result that of an instruction. One test covers both
// its failure and what the next instructions demand.
func (s *speculator) giveUnlessFailed(in, attempt *ir.Instr) {
	if len(in.Results) > 0 && s.plan.callees[in.Result()] != nil {
		callee := ir.ClosureOf(s.plan.callees[in.Result()])
		s.require(s.Primitive(primitive.IsSame, ir.TypeBool, attempt.Result(), callee).Result())
		s.give(in, callee)
		return
	}
	wanted := ir.TypeAny
	if len(in.Results) > 0 && s.plan.soon[in.Result()] != 0 {
		wanted = s.plan.soon[in.Result()]
	}
	if wanted == ir.TypeNumber {
		attempt.Result().Guess = in.Result().Guess // for the tight copy
	}
	s.requireType(attempt.Result(), wanted)
	s.give(in, attempt.Result())
}

// meetDemands tests an instruction's operands, and reports whether it has a demand of each.
func (s *speculator) meetDemands(in *ir.Instr) bool {
	wanted := make([]ir.Type, len(in.Args))
	for i, arg := range in.Args {
		if wanted[i] = demand(in, i, s.typeOf); s.typeOf(arg).Is(ir.TypeNumber) && !s.typeOf(arg).May(wanted[i]) && in.Op.IsArithmetic() && !in.Op.IsBitwise() {
			wanted[i] = ir.TypeNumber
		}
		if !s.typeOf(arg).May(wanted[i]) {
			return false
		}
	}
	for i, arg := range in.Args {
		s.requireType(arg, wanted[i])
	}
	return true
}

func (s *speculator) arithmetic(in *ir.Instr) bool {
	if in.Op == ir.OpForStep {
		return false
	}
	if len(in.Args) == 0 || !s.meetDemands(in) {
		if in.Op != ir.OpLess && in.Op != ir.OpLessEqual || in.Overloaded {
			return false
		}
		s.realise(in.Args...)
		s.giveUnlessFailed(in, s.Primitive("rt_try_"+in.Op.String(), ir.TypeBool|ir.TypeFailure, in.Args...))
		return true
	}
	if in.Op == ir.OpFloorDiv || in.Op == ir.OpMod || in.Op == ir.OpForPrepare {
		if divisor := in.Args[len(in.Args)-1]; !ir.IsNonzero(divisor) && s.typeOf(divisor).May(ir.TypeInt) {
			s.require(s.Primitive("rt_is_divisor", ir.TypeBool, divisor).Result())
		}
		in.Nonzero = true
	}
	if in.Op == ir.OpDiv && s.typeOf(in.Args[0])|s.typeOf(in.Args[1]) == ir.TypeInt {
		s.sources[in.Result()] = in
	}
	s.appendTyped(in)
	return true
}

func (s *speculator) equal(in *ir.Instr) bool {
	for i, arg := range in.Args {
		name, _ := in.Args[1-i].ShortString()
		if subject := s.typeNames[arg]; subject != nil && ir.TypeNamed(name) != 0 {
			// type(x) == "table" is a test of x's tag.
			in.Op, in.Mask, in.Args, in.Names = ir.OpIsType, ir.TypeNamed(name), []*ir.Value{subject}, nil
			return s.specialise(in)
		}
	}
	s.realise(in.Args...)
	var likely ir.Type
	for _, arg := range in.Args {
		if g := arg.Guess; g != nil && !g.Vague && (g.Types == ir.TypeInt || g.Types == ir.TypeString) && s.typeOf(arg).May(g.Types) {
			s.requireType(arg, g.Types)
		}
		likely |= likelyTypes(arg, s.typeOf(arg))
	}
	a, b := s.typeOf(in.Args[0]), s.typeOf(in.Args[1])
	switch {
	case !(a & b).May(ir.TypeTable | ir.TypeOther):
		s.appendTyped(in)
	case in.Overloaded:
		return false
	case likely == ir.TypeInt:
		s.giveUnlessFailed(in, s.Primitive("rt_try_equal_ints", ir.TypeBool|ir.TypeFailure, in.Args...))
	default:
		s.giveUnlessFailed(in, s.Primitive("rt_try_equal", ir.TypeBool|ir.TypeFailure, in.Args...))
	}
	return true
}

func (s *speculator) length(in *ir.Instr) bool {
	if in.Overloaded {
		return false
	}
	s.realise(in.Args...)
	if s.meetDemands(in); s.typeOf(in.Args[0]) == ir.TypeString {
		s.appendTyped(in)
	} else {
		s.giveUnlessFailed(in, s.Primitive("rt_try_len", ir.TypeInt|ir.TypeFailure, in.Args...))
	}
	return true
}
