package speculate

import (
	"slices"

	"github.com/neap-lua/neap/lower/guess"
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
)

// intrinsic is the fast form of a library function, for one number of arguments.
type intrinsic struct {
	operands []ir.Type // 0 takes any value
	// Either a primitive of the operands with the types of its result, failure included...
	primitive string
	result    ir.Type
	// ...or code that emits the form. It reports false, having emitted only tests, if there is none.
	emit func(s *speculator, call *ir.Instr, args []*ir.Value) bool
}

const (
	anInt    = ir.TypeInt
	aNumber  = ir.TypeNumber
	aString  = ir.TypeString
	aTable   = ir.TypeTable
	orFailed = ir.TypeFailure
)

func takes(types ...ir.Type) []ir.Type { return types }

// intrinsicsOf returns the fast forms of a library function such as "math_floor". The
// primitives are in the runtime's intrinsics.h.
func intrinsicsOf(name string) []intrinsic {
	one := func(operands []ir.Type, primitive string, result ir.Type) intrinsic {
		return intrinsic{operands: operands, primitive: primitive, result: result}
	}
	switch name {
	case "math_floor":
		return []intrinsic{{operands: takes(aNumber), emit: floor}}
	case "math_ceil":
		return []intrinsic{one(takes(aNumber), "rt_try_"+name, anInt|orFailed)}
	case "math_sqrt", "math_sin", "math_cos", "math_exp", "math_log":
		return []intrinsic{one(takes(aNumber), "rt_"+name, ir.TypeFloat)}
	case "math_abs":
		return []intrinsic{one(takes(aNumber), "rt_number_abs", aNumber)}
	case "math_min", "math_max":
		var forms []intrinsic
		for count := 2; count <= 4; count++ {
			forms = append(forms, intrinsic{operands: slices.Repeat(takes(aNumber), count), emit: fold("rt_number_" + name[len("math_"):])})
		}
		return forms
	case "math_random":
		return []intrinsic{{emit: random}, {operands: takes(anInt), emit: random}, {operands: takes(anInt, anInt), emit: random}}
	case "string_len":
		return []intrinsic{one(takes(aString), "rt_string_length", anInt)}
	case "string_byte":
		return []intrinsic{{operands: takes(aString), emit: byteAt}, {operands: takes(aString, anInt), emit: byteAt}, {operands: takes(aString, anInt, anInt), emit: byteAt}}
	case "string_char":
		return []intrinsic{one(takes(anInt), "rt_try_string_char", aString|orFailed)}
	case "string_sub":
		return []intrinsic{{operands: takes(aString, anInt), emit: substring}, {operands: takes(aString, anInt, anInt), emit: substring}}
	case "table_insert":
		return []intrinsic{{operands: takes(aTable, 0), emit: appendItem}}
	case "table_remove":
		return []intrinsic{{operands: takes(aTable), emit: popItem}}
	case "base_type":
		return []intrinsic{{operands: takes(0), emit: typeName}}
	case "base_rawequal":
		return []intrinsic{one(takes(0, 0), "rt_raw_equal", ir.TypeBool)}
	case "base_rawget":
		return []intrinsic{one(takes(aTable, 0), "rt_raw_get", ir.TypeAny)}
	case "base_getmetatable":
		return []intrinsic{one(takes(0), "rt_try_get_metatable", aTable|ir.TypeNil|orFailed)}
	case "base_setmetatable":
		return []intrinsic{{operands: takes(aTable, aTable), emit: setMetatable}}
	case "base_pairs":
		return []intrinsic{{operands: takes(aTable), emit: pairs}}
	case "base_ipairs":
		return []intrinsic{{operands: takes(aTable), emit: ipairs}}
	case "base_next":
		return []intrinsic{{operands: takes(aTable), emit: next}, {operands: takes(aTable, 0), emit: next}}
	case "base_ipairs_step":
		return []intrinsic{{operands: takes(aTable, anInt), emit: nextItem}}
	default:
		return nil
	}
}

// intrinsic replaces a call of a library function by its fast form.
func (s *speculator) intrinsic(call *ir.Instr) bool {
	symbol, name := guess.LikelyBuiltin(call.Args[0]), guess.BuiltinName(call.Args[0])
	confirm := func() {
		if expected := ir.Const(ir.Constant{Kind: ir.ConstBuiltin, Text: symbol}); call.Args[0].Const == nil {
			s.realise(call.Args[0])
			s.require(s.Primitive(primitive.IsSame, ir.TypeBool, call.Args[0], expected).Result())
			s.same[call.Args[0]] = expected
		}
	}
	forms := intrinsicsOf(name)
	if forms == nil && name != "base_assert" && name != "base_select" {
		return false
	}
	if pack := call.Args[len(call.Args)-1]; call.Spread && pack != s.Func.Varargs && pack.Guess != nil && pack.Guess.Single {
		s.requireType(pack, ir.TypeAny)
		call.Spread = false
	}
	args := call.Args[1:]
	switch {
	case name == "base_select":
		return s.selectArguments(call, confirm)
	case call.Spread:
		return false
	case name == "base_assert" && len(args) > 0 && !s.typeOf(args[0]).Is(ir.TypeFalsy):
		confirm()
		s.requireType(args[0], ^ir.TypeFalsy)
		s.give(call, args...)
		return true
	}
	at := slices.IndexFunc(forms, func(form intrinsic) bool { return s.suits(form, args) })
	if at < 0 {
		return false
	}
	confirm()
	form := forms[at]
	for i, wanted := range form.operands {
		if likely := likelyTypes(args[i], s.typeOf(args[i])); likely.May(wanted) && !isVague(args[i]) {
			wanted &= likely
		}
		if wanted != 0 {
			s.requireType(args[i], wanted)
		}
	}
	if form.emit != nil {
		return form.emit(s, call, args)
	}
	s.realise(args...)
	result := s.typedPrimitive(form.primitive, form.result, args...)
	s.requireType(result, ir.TypeAny)
	s.give(call, result)
	return true
}

func (s *speculator) suits(form intrinsic, args []*ir.Value) bool {
	if len(form.operands) != len(args) {
		return false
	}
	for i, wanted := range form.operands {
		if likely := likelyTypes(args[i], s.typeOf(args[i])); wanted != 0 && (!s.typeOf(args[i]).May(wanted) || likely != 0 && !likely.May(wanted)) {
			return false
		}
	}
	return true
}

// typedPrimitive emits a primitive whose result may be known better than by its types alone.
func (s *speculator) typedPrimitive(name string, types ir.Type, args ...*ir.Value) *ir.Value {
	in := s.At.Derive(ir.OpPrimitive, []*ir.Value{s.Value(types)}, args...)
	in.Primitive, in.Mask = name, types
	s.appendTyped(in)
	return in.Result()
}

// hasFixedResults reports whether a call takes a fixed number of results. An iterator gives one result at the end, not two.
func hasFixedResults(call *ir.Instr) bool { return !call.Open && call.Op != ir.OpTailCall }
