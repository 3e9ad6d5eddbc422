package speculate

import (
	"slices"

	"github.com/neap-lua/neap/lower/guess"
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
	"github.com/neap-lua/neap/lower/ssa"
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

// floor divides integers without a float, where the argument is their quotient.
func floor(s *speculator, call *ir.Instr, args []*ir.Value) bool {
	name := "rt_try_math_floor"
	if division := s.sources[args[0]]; division != nil && division.Op == ir.OpDiv {
		name, args = "rt_try_floor_of_quotient", slices.Clone(division.Args)
	}
	result := s.Primitive(name, anInt|orFailed, args...).Result()
	s.requireType(result, anInt)
	s.give(call, result)
	return true
}

func random(s *speculator, call *ir.Instr, args []*ir.Value) bool {
	if len(args) == 0 {
		s.give(call, s.Primitive("rt_random_float", ir.TypeFloat).Result())
	} else {
		bounds := slices.Concat([]*ir.Value{ir.Int(1)}, args)[len(args)-1:]
		s.require(s.Primitive("rt_int_le", ir.TypeBool, slices.Clone(bounds)...).Result())
		s.give(call, s.Primitive("rt_random_between", anInt, bounds...).Result())
	}
	s.didStore(func(expression, *ir.Value) bool { return false })
	return true
}

// fold applies a primitive of two numbers to the arguments, from the left.
func fold(name string) func(*speculator, *ir.Instr, []*ir.Value) bool {
	return func(s *speculator, call *ir.Instr, args []*ir.Value) bool {
		result := args[0]
		for _, arg := range args[1:] {
			result = s.typedPrimitive(name, aNumber, result, arg)
		}
		s.give(call, result)
		return true
	}
}

// typedPrimitive emits a primitive whose result may be known better than by its types alone.
func (s *speculator) typedPrimitive(name string, types ir.Type, args ...*ir.Value) *ir.Value {
	in := s.At.Derive(ir.OpPrimitive, []*ir.Value{s.Value(types)}, args...)
	in.Primitive, in.Mask = name, types
	s.appendTyped(in)
	return in.Result()
}

func typeName(s *speculator, call *ir.Instr, args []*ir.Value) bool {
	subject := args[0]
	if s.virtuals[subject] != nil {
		s.give(call, ir.String("table"))
		return true
	}
	s.give(call, s.Primitive("rt_name_of_type", aString, subject).Result())
	if len(call.Results) > 0 {
		s.typeNames[call.Result()] = subject
	}
	return true
}

func byteAt(s *speculator, call *ir.Instr, args []*ir.Value) bool {
	index := append(slices.Clone(args), ir.Int(1))[1]
	if len(args) == 3 && !ir.Same(index, args[2]) {
		return bytesFrom(s, call, args)
	}
	// Past the end there is no result at all, which only a fixed number of results turns into nil.
	if call.Open || call.Op == ir.OpTailCall || len(call.Results) > 0 && s.plan.soon[call.Result()] != 0 {
		found := s.Primitive("rt_string_byte", anInt|ir.TypeNil, args[0], index).Result()
		s.requireType(found, anInt)
		s.give(call, found)
	} else {
		s.give(call, s.Primitive("rt_string_byte", anInt|ir.TypeNil, args[0], index).Result())
	}
	return true
}

// bytesFrom is string.byte for a range that has a byte for each result that is wanted.
func bytesFrom(s *speculator, call *ir.Instr, args []*ir.Value) bool {
	if !hasFixedResults(call) {
		return false
	}
	s.require(s.Primitive("rt_has_bytes", ir.TypeBool, args[0], args[1], args[2], ir.Int(int64(len(call.Results)))).Result())
	var bytes []*ir.Value
	for i := range call.Results {
		position := s.Primitive("rt_int_add", anInt, args[1], ir.Int(int64(i))).Result()
		bytes = append(bytes, s.Primitive("rt_byte_within", anInt, args[0], position).Result())
	}
	s.give(call, bytes...)
	return true
}

func substring(s *speculator, call *ir.Instr, args []*ir.Value) bool {
	last := append(slices.Clone(args), ir.Int(-1))[2]
	if args[1] == last {
		s.give(call, s.Primitive("rt_string_at", aString, args[0], last).Result())
		return true
	}
	piece := s.Primitive("rt_try_string_sub", aString|orFailed, args[0], args[1], last).Result()
	s.requireType(piece, aString)
	s.give(call, piece)
	return true
}

func appendItem(s *speculator, call *ir.Instr, args []*ir.Value) bool {
	if call.Op == ir.OpTailCall || len(call.Results) > 0 {
		return false
	}
	s.realise(args...)
	s.require(s.Primitive("rt_try_table_insert", ir.TypeBool, args...).Result())
	s.didSet(ir.Int(0), false)
	return true
}

func popItem(s *speculator, call *ir.Instr, args []*ir.Value) bool {
	s.realise(args...)
	s.require(s.Primitive("rt_can_pop", ir.TypeBool, args[0]).Result())
	s.give(call, s.Primitive("rt_pop", ir.TypeAny, args[0]).Result())
	s.didSet(ir.Int(0), false)
	return true
}

func setMetatable(s *speculator, call *ir.Instr, args []*ir.Value) bool {
	s.realise(args[1])
	table := s.virtuals[args[0]]
	if table == nil || table.metatable != nil {
		return false
	}
	s.require(s.Primitive("rt_is_ordinary_metatable", ir.TypeBool, args[1]).Result())
	s.change(table, func(v *virtual) { v.metatable = args[1] })
	s.give(call, args[0])
	return true
}

func pairs(s *speculator, call *ir.Instr, args []*ir.Value) bool {
	s.realise(args...)
	s.require(s.Primitive("rt_lacks_pairs", ir.TypeBool, args[0]).Result())
	s.give(call, guess.Builtin("base.next"), args[0], ir.Nil())
	return true
}

func ipairs(s *speculator, call *ir.Instr, args []*ir.Value) bool {
	s.give(call, guess.Builtin("base.ipairs_step"), args[0], ir.Int(0))
	return true
}

// hasFixedResults reports whether a call takes a fixed number of results. An iterator gives one result at the end, not two.
func hasFixedResults(call *ir.Instr) bool { return !call.Open && call.Op != ir.OpTailCall }

func next(s *speculator, call *ir.Instr, args []*ir.Value) bool {
	if !hasFixedResults(call) {
		return false
	}
	s.realise(args...)
	var cursor *ir.Value
	if h := s.headers[s.here.block]; h != nil && h.cursor != nil && s.here.index == 0 {
		cursor = h.cursor
	} else {
		cursor = s.Primitive("rt_cursor_after", anInt, ssa.Padded(args, 2)...).Result()
	}
	s.require(s.Primitive("rt_is_cursor", ir.TypeBool, cursor).Result())
	step := s.Primitive("rt_next", anInt, args[0], cursor)
	step.Results = append(step.Results, s.Value(ir.TypeAny), s.Value(ir.TypeAny))
	s.Move(cursor, step.Result())
	s.give(call, step.Results[1:]...)
	return true
}

func nextItem(s *speculator, call *ir.Instr, args []*ir.Value) bool {
	if !hasFixedResults(call) {
		return false
	}
	s.realise(args...)
	index := s.Primitive("rt_int_add", anInt, args[1], ir.Int(1)).Result()
	item := s.Primitive("rt_try_get_item", ir.TypeAny|orFailed, args[0], index).Result()
	s.requireType(item, ir.TypeAny)
	s.give(call, s.Primitive("rt_unless_nil", anInt|ir.TypeNil, index, item).Result(), item)
	return true
}

// selectArguments handles select, whose arguments are most often a spread "...".
func (s *speculator) selectArguments(call *ir.Instr, confirm func()) bool {
	args := call.Args[1:]
	if len(args) == 0 || call.Spread && len(args) != 2 {
		return false
	}
	withRest := func(primitive string, t ir.Type, first ...*ir.Value) *ir.Value {
		s.realise(args...)
		in := s.Primitive(primitive, t, slices.Concat(first, args[1:])...)
		in.Spread = call.Spread
		return in.Result()
	}
	if text, _ := args[0].ShortString(); text == "#" {
		confirm()
		s.give(call, withRest("rt_count", anInt))
		return true
	}
	if !hasFixedResults(call) || !s.suits(intrinsic{operands: takes(anInt)}, args[:1]) || args[0].Const != nil && args[0].Const.Int < 1 {
		return false
	}
	confirm()
	s.requireType(args[0], anInt)
	s.require(s.Primitive("rt_is_list_position", ir.TypeBool, args[0]).Result())
	var picked []*ir.Value
	for i := range call.Results {
		picked = append(picked, withRest("rt_nth", ir.TypeAny, s.Primitive("rt_int_add", anInt, args[0], ir.Int(int64(i-1))).Result()))
	}
	s.give(call, picked...)
	return true
}
