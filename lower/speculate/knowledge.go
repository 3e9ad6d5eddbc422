package speculate

import (
	"maps"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
)

// knowledge is what holds at one point of the fast copy.
type knowledge struct {
	types      map[*ir.Value]ir.Type   // where less than the proven type
	same       map[*ir.Value]*ir.Value // a constant, or an earlier value
	available  map[expression]*ir.Value
	virtuals   map[*ir.Value]*virtual
	typeNames  map[*ir.Value]*ir.Value // from a result of type() to its argument
	sources    map[*ir.Value]*ir.Instr // the current block's tests of types and divisions of integers, by result
	checkpoint *checkpoint
}

func newKnowledge() knowledge {
	return knowledge{
		types: map[*ir.Value]ir.Type{}, same: map[*ir.Value]*ir.Value{},
		available: map[expression]*ir.Value{}, virtuals: map[*ir.Value]*virtual{}, typeNames: map[*ir.Value]*ir.Value{},
		sources: map[*ir.Value]*ir.Instr{},
	}
}

func (k knowledge) clone() knowledge {
	return knowledge{maps.Clone(k.types), maps.Clone(k.same), maps.Clone(k.available), maps.Clone(k.virtuals), maps.Clone(k.typeNames), k.sources, k.checkpoint}
}

func (s *speculator) typeOf(value *ir.Value) ir.Type {
	for s.same[value] != nil {
		value = s.same[value]
	}
	if t, isNarrower := s.types[value]; isNarrower {
		return t
	}
	return value.Type
}

// resolved returns the constant or the earliest value that a value is known to be.
func (s *speculator) resolved(value *ir.Value) *ir.Value {
	for s.same[value] != nil {
		value = s.same[value]
	}
	switch s.typeOf(value) {
	case ir.TypeNil:
		return ir.Nil()
	case ir.TypeTrue, ir.TypeFalse:
		return ir.Bool(s.typeOf(value) == ir.TypeTrue)
	default:
		return value
	}
}

// learn notes the type of a value that has just been assigned.
func (s *speculator) learn(value *ir.Value, t ir.Type) {
	if t&value.Type != 0 {
		t &= value.Type
	}
	s.types[value] = t
}

// assign makes a result stand for another value.
func (s *speculator) assign(result, value *ir.Value) {
	value = s.resolved(value)
	s.learn(result, s.typeOf(value))
	if table := s.virtuals[value]; table != nil {
		s.virtuals[result] = table
		return
	}
	if s.Move(result, value); mayStandFor(value, result) {
		s.same[result] = value
	}
}

// mayStandFor reports whether a value is as well described as another that it is the same as.
func mayStandFor(value, other *ir.Value) bool {
	return value.Const != nil || value.Guess != nil && value.Type.Is(other.Type) && !value.Type.May(ir.TypePack) && other.Known == nil
}

// require leaves for the general copy unless a condition holds.
func (s *speculator) require(condition *ir.Value) { s.Guard(condition, s.exit()) }

// requireType leaves unless a value is in a set of types.
func (s *speculator) requireType(value *ir.Value, mask ir.Type) {
	if !s.typeOf(value).Is(mask) {
		s.requireOrElse(s.resolved(value), mask, s.exit())
	}
}

func (s *speculator) requireOrElse(value *ir.Value, mask ir.Type, otherwise *ir.Block) {
	s.realise(value)
	s.Guard(s.IsType(value, mask), otherwise)
	s.assume(value, mask)
}

// assume narrows a value to what a test has shown.
func (s *speculator) assume(value *ir.Value, mask ir.Type) {
	value = s.resolved(value)
	if t := s.typeOf(value); value.Const == nil && !t.Is(mask) && s.virtuals[value] == nil {
		s.Append(s.At.Derive(ir.OpNarrow, []*ir.Value{value}, value)).Mask = mask
		if s.types[value] = t & mask; t&mask == 0 { // the test never passes
			s.types[value] = mask
		}
	}
}

// appendTyped emits an instruction, and notes the types that its results have here.
func (s *speculator) appendTyped(in *ir.Instr) {
	s.Append(in)
	types := make([]ir.Type, len(in.Args))
	for i, arg := range in.Args {
		types[i] = s.typeOf(arg)
	}
	for i, result := range in.Results {
		if t := primitive.ResultType(in, types, i); t != ir.TypeAny && t != 0 {
			s.learn(result, t)
		}
	}
}
