package speculate

import "github.com/neap-lua/neap/lower/ir"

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
