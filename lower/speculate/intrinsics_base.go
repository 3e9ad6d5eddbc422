package speculate

import (
	"slices"

	"github.com/neap-lua/neap/lower/guess"
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/ssa"
)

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
	item := s.Primitive("rt_try_get_int", ir.TypeAny|orFailed, args[0], index).Result()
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
