package speculate

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
)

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
