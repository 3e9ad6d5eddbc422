package optimise

import (
	"math/bits"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
	"github.com/neap-lua/neap/lower/ssa"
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
			ssa.Rewrite(f, block, func(e *ssa.Emitter, in *ir.Instr) bool { return selectPrimitive(e, in, definitions) })
		}
	}
}

func selectPrimitive(e *ssa.Emitter, in *ir.Instr, definitions ir.Definitions) bool {
	name := primitive.Direct(in)
	key, hasKey := ir.ConstantKey(in)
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
			item := e.Primitive("rt_nth", result.Type, ir.Int(int64(i)), in.Args[0])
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

func selectLoopStep(e *ssa.Emitter, in *ir.Instr) {
	test, add := "rt_number_for_continues", in.Derive(ir.OpAdd, in.Results[1:], in.Args[0], in.Args[2])
	operands := in.Args
	if primitive.BothAre(in, ir.TypeInt) {
		test = "rt_int_for_continues"
		if step := in.Args[2]; ir.Same(step, ir.Int(1)) {
			test, operands = "rt_int_lt", []*ir.Value{in.Args[0], in.Args[1]}
		} else if ir.Same(step, ir.Int(-1)) {
			test, operands = "rt_int_lt", []*ir.Value{in.Args[1], in.Args[0]}
		}
	}
	e.Primitive(test, ir.TypeBool, operands...).Results[0] = in.Results[0]
	add.Op, add.Primitive = ir.OpPrimitive, primitive.Direct(add)
	e.Append(add)
}

func selectItems(e *ssa.Emitter, in *ir.Instr) {
	table, items := in.Args[0], in.Fixed()[1:]
	store := func(index int, values []*ir.Value) *ir.Instr {
		instr := e.Effect(ir.OpPrimitive, append([]*ir.Value{table, ir.Int(int64(index))}, values...)...)
		instr.Primitive = "rt_init_items"
		return instr
	}
	if len(items) > 0 && !in.Spread {
		store(in.Index, items)
	} else if in.Spread {
		// Nils inside one group do not end the list, so the items are stored together.
		pack := in.Args[len(in.Args)-1]
		if len(items) > 0 {
			joined := e.Compute(ir.OpPack, ir.TypeAny|ir.TypePack, in.Args[1:]...)
			joined.Spread, pack = true, joined.Result()
		}
		store(in.Index, []*ir.Value{pack}).Spread = true
	}
}
