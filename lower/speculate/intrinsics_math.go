package speculate

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
)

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
