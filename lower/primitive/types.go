package primitive

import "github.com/neap-lua/neap/lower/ir"

// ResultType gives the type of result number i, from the types of the arguments.
func ResultType(in *ir.Instr, args []ir.Type, i int) ir.Type {
	var all ir.Type
	for _, arg := range args {
		all |= arg
	}
	switch in.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpFloorDiv, ir.OpMod, ir.OpNegate, ir.OpDiv, ir.OpPow:
		if all.Is(ir.TypeNumber) {
			return ir.ArithmeticType(in.Op, args[0], args[len(args)-1])
		}
	case ir.OpBitAnd, ir.OpBitOr, ir.OpBitXor, ir.OpShiftLeft, ir.OpShiftRight, ir.OpBitNot:
		if all.Is(ir.TypeInt) { // a float with a fraction goes to the metatable of numbers
			return ir.TypeInt
		}
	case ir.OpEqual, ir.OpLess, ir.OpLessEqual:
		return ir.TypeBool
	case ir.OpNot:
		return testType(all, ir.TypeFalsy)
	case ir.OpIsType:
		return testType(all, in.Mask)
	case ir.OpLength:
		if all.Is(ir.TypeString) {
			return ir.TypeInt
		}
	case ir.OpConcat:
		if all.Is(ir.TypeString | ir.TypeNumber) {
			return ir.TypeString
		}
	case ir.OpGlobals, ir.OpNewTable, ir.OpDataTable:
		return ir.TypeTable
	case ir.OpForPrepare, ir.OpForStep:
		if i == 0 {
			return ir.TypeBool
		}
		return ir.ArithmeticType(ir.OpAdd, loopOperand(args[0]), loopOperand(args[2]))
	case ir.OpPack:
		return ir.TypeAny | ir.TypePack
	case ir.OpPrimitive:
		return primitiveType(in, all, i)
	default:
	}
	return ir.TypeAny
}

// loopOperand is the kind of number that a numeric for makes of its start or step.
func loopOperand(t ir.Type) ir.Type {
	if t.May(^ir.TypeInt) {
		return t&ir.TypeInt | ir.TypeFloat
	}
	return t
}

func testType(t, mask ir.Type) ir.Type {
	var outcomes ir.Type
	if t.May(mask) {
		outcomes |= ir.TypeTrue
	}
	if t.May(^mask) {
		outcomes |= ir.TypeFalse
	}
	return outcomes
}

func primitiveType(in *ir.Instr, args ir.Type, i int) ir.Type {
	switch {
	case i > 0:
		return ir.TypeAny
	case keepsNumberKind[in.Primitive]:
		return in.Mask & args
	default:
		return in.Mask
	}
}

// keepsNumberKind lists the primitives that give an integer only for an integer
// argument, and a float only for a float.
var keepsNumberKind = map[string]bool{"rt_number_abs": true, "rt_number_min": true, "rt_number_max": true}
