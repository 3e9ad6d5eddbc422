package primitive

import "github.com/neap-lua/neap/lower/ir"

// Direct names the primitive for an operator whose operands rule out
// metamethods and errors. For any other instruction it gives "".
func Direct(in *ir.Instr) string {
	name := in.Op.String()
	switch in.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpNegate, ir.OpDiv, ir.OpPow, ir.OpFloorDiv, ir.OpMod:
		if !BothAre(in, ir.TypeNumber) {
			return ""
		}
		result := ir.ArithmeticType(in.Op, in.Args[0].Type, in.Args[len(in.Args)-1].Type)
		switch {
		case result == ir.TypeFloat:
			return "rt_float_" + name
		case (in.Op == ir.OpFloorDiv || in.Op == ir.OpMod) && !in.Nonzero && !ir.IsNonzero(in.Args[1]):
			return ""
		case result == ir.TypeInt:
			return "rt_int_" + name
		}
		return "rt_number_" + name
	case ir.OpBitAnd, ir.OpBitOr, ir.OpBitXor, ir.OpShiftLeft, ir.OpShiftRight, ir.OpBitNot:
		if BothAre(in, ir.TypeInt) {
			return "rt_int_" + name
		}
	case ir.OpEqual, ir.OpLess, ir.OpLessEqual:
		return directComparison(in)
	case ir.OpLength:
		if BothAre(in, ir.TypeString) {
			return "rt_string_length"
		}
	default:
	}
	return ""
}

func directComparison(in *ir.Instr) string {
	a, b, name := in.Args[0], in.Args[1], in.Op.String()
	switch {
	case BothAre(in, ir.TypeInt):
		return "rt_int_" + name
	case convertsExactly(a) && convertsExactly(b):
		return "rt_float_" + name
	case in.Op != ir.OpEqual && BothAre(in, ir.TypeNumber):
		return "rt_number_" + name
	case in.Op != ir.OpEqual && BothAre(in, ir.TypeString):
		return "rt_text_" + name
	case in.Op != ir.OpEqual || a.Type == 0 || b.Type == 0 || (a.Type & b.Type).May(ir.TypeTable|ir.TypeOther):
		return ""
	}
	_, aIsShort := a.ShortString()
	_, bIsShort := b.ShortString()
	mayDifferInForm := (a.Type & b.Type).May(ir.TypeString) || a.Type.May(ir.TypeNumber) && b.Type.May(ir.TypeNumber)
	if aIsShort || bIsShort || !mayDifferInForm {
		return IsSame
	}
	return "rt_raw_equal"
}

// BothAre reports whether an operator's first and last operands are proven to be in a set of types.
func BothAre(in *ir.Instr, t ir.Type) bool {
	a, b := in.Args[0].Type, in.Args[len(in.Args)-1].Type
	return a != 0 && b != 0 && (a | b).Is(t) // before inference, no value has a type
}

// convertsExactly reports whether a number is the same as a float.
func convertsExactly(value *ir.Value) bool {
	const limit = 1 << 53
	return value.Type == ir.TypeFloat ||
		value.Const != nil && value.Type == ir.TypeInt && -limit <= value.Const.Int && value.Const.Int <= limit
}
