package optimise

import (
	"math/bits"

	"github.com/neap-lua/neap/lower/ir"
)

// SelectPrimitives replaces each of Lua's operations by the runtime function that
// does it for the proven types of its operands:
//
//	add int, int    becomes    rt_int_add, an inline instruction
//	add any, int    becomes    rt_add, which may call a metamethod or raise
func SelectPrimitives(p *Program) {
	for _, f := range p.Functions() {
		definitions := f.Definitions()
		for _, block := range f.Blocks {
			rewriteBlock(f, block, func(e *emitter, in *ir.Instr) bool { return selectPrimitive(e, in, definitions) })
		}
	}
}

// keepsNumberKind lists the primitives that give an integer only for an integer
// argument, and a float only for a float.
var keepsNumberKind = map[string]bool{"rt_number_abs": true, "rt_number_min": true, "rt_number_max": true}

func bothAre(in *ir.Instr, t ir.Type) bool {
	a, b := in.Args[0].Type, in.Args[len(in.Args)-1].Type
	return a != 0 && b != 0 && (a | b).Is(t) // before inference, no value has a type
}

func isNonzero(value *ir.Value) bool {
	return value.Const != nil && (value.Const.Int != 0 || value.Const.Float != 0)
}

// convertsExactly reports whether a number is the same as a float.
func convertsExactly(value *ir.Value) bool {
	const limit = 1 << 53
	return value.Type == ir.TypeFloat ||
		value.Const != nil && value.Type == ir.TypeInt && -limit <= value.Const.Int && value.Const.Int <= limit
}

// directPrimitive names the primitive for an operator whose operands rule out
// metamethods and errors. For any other instruction it gives "".
func directPrimitive(in *ir.Instr) string {
	name := in.Op.String()
	switch in.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpNegate, ir.OpDiv, ir.OpPow, ir.OpFloorDiv, ir.OpMod:
		if !bothAre(in, ir.TypeNumber) {
			return ""
		}
		result := ir.ArithmeticType(in.Op, in.Args[0].Type, in.Args[len(in.Args)-1].Type)
		switch {
		case result == ir.TypeFloat:
			return "rt_float_" + name
		case (in.Op == ir.OpFloorDiv || in.Op == ir.OpMod) && !in.Nonzero && !isNonzero(in.Args[1]):
			return ""
		case result == ir.TypeInt:
			return "rt_int_" + name
		}
		return "rt_number_" + name
	case ir.OpBitAnd, ir.OpBitOr, ir.OpBitXor, ir.OpShiftLeft, ir.OpShiftRight, ir.OpBitNot:
		if bothAre(in, ir.TypeInt) {
			return "rt_int_" + name
		}
	case ir.OpEqual, ir.OpLess, ir.OpLessEqual:
		return directComparison(in)
	case ir.OpLength:
		if bothAre(in, ir.TypeString) {
			return "rt_string_length"
		}
	default:
	}
	return ""
}

func directComparison(in *ir.Instr) string {
	a, b, name := in.Args[0], in.Args[1], in.Op.String()
	switch {
	case bothAre(in, ir.TypeInt):
		return "rt_int_" + name
	case convertsExactly(a) && convertsExactly(b):
		return "rt_float_" + name
	case in.Op != ir.OpEqual && bothAre(in, ir.TypeNumber):
		return "rt_number_" + name
	case in.Op != ir.OpEqual && bothAre(in, ir.TypeString):
		return "rt_text_" + name
	case in.Op != ir.OpEqual || a.Type == 0 || b.Type == 0 || (a.Type & b.Type).May(ir.TypeTable|ir.TypeOther):
		return ""
	}
	_, aIsShort := a.ShortString()
	_, bIsShort := b.ShortString()
	mayDifferInForm := (a.Type & b.Type).May(ir.TypeString) || a.Type.May(ir.TypeNumber) && b.Type.May(ir.TypeNumber)
	if aIsShort || bIsShort || !mayDifferInForm {
		return "rt_is_same"
	}
	return "rt_raw_equal"
}

func selectPrimitive(e *emitter, in *ir.Instr, definitions ir.Definitions) bool {
	name := directPrimitive(in)
	key, hasKey := constantKey(in)
	switch {
	case (name == "rt_int_mod" || name == "rt_int_idiv") && isPowerOfTwo(in.Args[1]):
		divisor := in.Args[1].Const.Int
		name, in.Args[1] = "rt_int_band", ir.Int(divisor-1)
		if in.Op == ir.OpFloorDiv {
			name, in.Args[1] = "rt_int_shift_signed", ir.Int(int64(bits.TrailingZeros64(uint64(divisor))))
		}
	case name != "":
	case hasKey && in.Op != ir.OpInitField:
		name = map[ir.Op]string{ir.OpGet: "rt_get_field", ir.OpMethod: "rt_get_method", ir.OpSet: "rt_set_field"}[in.Op]
		in.Keys, in.Args = []string{key}, append(in.Args[:1:1], in.Args[2:]...)
	case in.Op == ir.OpConcat && mayBeUnshared(in.Args[0], definitions):
		name = "rt_concat_onto"
	case in.Op == ir.OpForStep:
		selectLoopStep(e, in)
		return true
	case in.Op == ir.OpInitItems:
		selectItems(e, in)
		return true
	case in.Op == ir.OpUnpack:
		for i, result := range in.Results {
			item := e.primitive("rt_nth", result.Type, ir.Int(int64(i)), in.Args[0])
			item.Results[0], item.Spread = result, true
		}
		return true
	case in.Op.HasMetamethod(), in.Op == ir.OpGlobals, in.Op == ir.OpGet, in.Op == ir.OpSet, in.Op == ir.OpClose:
		name = "rt_" + in.Op.String()
	default:
		name = map[ir.Op]string{
			ir.OpMethod: "rt_get", ir.OpInitField: "rt_init_field", ir.OpForPrepare: "rt_prepare_loop", ir.OpMarkClose: "rt_mark_close",
		}[in.Op]
	}
	if name != "" {
		in.Op, in.Primitive = ir.OpPrimitive, name
	}
	return false
}

func isPowerOfTwo(value *ir.Value) bool {
	return value.Const != nil && value.Const.Int > 0 && bits.OnesCount64(uint64(value.Const.Int)) == 1
}

// mayBeUnshared reports whether a string may be one that a loop or an earlier
// concatenation has built, and so may be extended in place.
func mayBeUnshared(value *ir.Value, definitions ir.Definitions) bool {
	if value.Const != nil {
		return false
	}
	root := definitions.Root(value)
	made := definitions[root.ID]
	if made == nil {
		return root.Variable != nil && root.Variable.Reassigned
	}
	return made.Op == ir.OpConcat || made.Primitive == "rt_concat" || made.Primitive == "rt_concat_onto"
}

func selectLoopStep(e *emitter, in *ir.Instr) {
	test, add := "rt_number_for_continues", in.Derive(ir.OpAdd, in.Results[1:], in.Args[0], in.Args[2])
	if bothAre(in, ir.TypeInt) {
		test = "rt_int_for_continues"
	}
	e.primitive(test, ir.TypeBool, in.Args...).Results[0] = in.Results[0]
	add.Op, add.Primitive = ir.OpPrimitive, directPrimitive(add)
	e.append(add)
}

func selectItems(e *emitter, in *ir.Instr) {
	table, items := in.Args[0], in.Fixed()[1:]
	store := func(index int, values []*ir.Value) *ir.Instr {
		instr := e.effect(ir.OpPrimitive, append([]*ir.Value{table, ir.Int(int64(index))}, values...)...)
		instr.Primitive = "rt_init_items"
		return instr
	}
	if len(items) > 0 && !in.Spread {
		store(in.Index, items)
	} else if in.Spread {
		// Nils inside one group do not end the list, so the items are stored together.
		pack := in.Args[len(in.Args)-1]
		if len(items) > 0 {
			joined := e.compute(ir.OpPack, ir.TypeAny|ir.TypePack, in.Args[1:]...)
			joined.Spread, pack = true, joined.Result()
		}
		store(in.Index, []*ir.Value{pack}).Spread = true
	}
}
