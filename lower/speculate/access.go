package speculate

import (
	"slices"
	"strings"

	"github.com/neap-lua/neap/lower/guess"
	"github.com/neap-lua/neap/lower/ir"
)

func isEvent(key string) bool { return strings.HasPrefix(key, "__") }

// checkOperands tests the operands of a table access, and reports whether its object is then a table.
// A key that is likely to be a float becomes an integer there, if it equals one.
func (s *speculator) checkOperands(in *ir.Instr) bool {
	s.realise(in.Args...)
	for i, arg := range in.Args {
		if wanted := demand(in, i, s.typeOf); s.typeOf(arg).May(wanted) {
			s.requireType(arg, wanted)
		}
	}
	if in.Overloaded || s.typeOf(in.Args[0]) != ir.TypeTable {
		return false
	}
	if likely := likelyTypes(in.Args[1], s.typeOf(in.Args[1])); likely.May(ir.TypeFloat) && likely.Is(ir.TypeNumber) && !isVague(in.Args[1]) {
		s.requireType(in.Args[1], ir.TypeNumber)
		in.Args[1] = s.Primitive("rt_number_key", ir.TypeNumber, in.Args[1]).Result()
	}
	return true
}

// slotOf tests the shape of an access's table if that can be told, and returns the slot of its key.
func (s *speculator) slotOf(in *ir.Instr, key string) *ir.Value {
	object := in.Args[0]
	if object.Guess == nil || !slices.Contains(object.Guess.Shape, key) || isEvent(key) {
		return nil
	}
	test := s.Primitive("rt_has_shape", ir.TypeBool, object)
	test.Keys = object.Guess.Shape
	s.require(test.Result())
	return ir.Int(int64(slices.Index(test.Keys, key)))
}

func (s *speculator) get(in *ir.Instr) bool {
	isTable, wanted := s.checkOperands(in), s.plan.soon[in.Result()]
	object, key := in.Args[0], in.Args[1]
	name, isNamed := key.ShortString()
	var attempt *ir.Instr
	try := func(primitive string, args ...*ir.Value) {
		attempt = s.Primitive(primitive, ir.TypeAny|ir.TypeFailure, args...)
		if isNamed {
			attempt.Keys = []string{name}
		}
	}
	switch {
	case in.Op == ir.OpMethod && s.Pristine["string."+name] && likelyTypes(object, s.typeOf(object)) == ir.TypeString && !isVague(object):
		s.requireType(object, ir.TypeString)
		s.give(in, guess.Builtin("string."+name))
		return true
	case isNamed && !in.Overloaded && (in.Inherited || in.Op == ir.OpMethod && !isTable):
		if in.ByClass {
			try("rt_try_get_method_by_class", object)
		} else {
			try("rt_try_get_method", object)
		}
	case !isTable:
		return false
	case isNamed:
		if slot := s.slotOf(in, name); slot == nil {
			try("rt_try_get_field", object)
		} else if wanted != 0 {
			try("rt_slot", object, slot)
		} else {
			try("rt_try_get_slot", object, slot)
		}
	case s.typeOf(key) == ir.TypeInt && wanted != 0:
		try("rt_try_get_present_item", object, key)
	case s.typeOf(key) == ir.TypeInt:
		try("rt_try_get_int", object, key)
	case s.typeOf(key) == ir.TypeString:
		try("rt_try_get_named", object, key)
	default:
		try("rt_try_get", object, key)
	}
	s.giveUnlessFailed(in, attempt)
	return true
}

func (s *speculator) set(in *ir.Instr) bool {
	name, isNamed := in.Args[1].ShortString()
	if isEvent(name) || !s.checkOperands(in) {
		return false
	}
	object, key, value := in.Args[0], in.Args[1], in.Args[2]
	verb := "rt_try_set"
	if t := s.typeOf(value); in.Scalars && t.Is(ir.TypeNumber|ir.TypeBool) || t == ir.TypeFloat {
		verb = "rt_try_put"
	}
	var store *ir.Instr
	switch {
	case isNamed:
		if slot := s.slotOf(in, name); slot != nil {
			store = s.Primitive(verb+"_slot", ir.TypeBool, object, slot, value)
		} else {
			store = s.Primitive(verb+"_field", ir.TypeBool, object, value)
			store.Keys = []string{name}
		}
	case s.typeOf(key) == ir.TypeInt && verb == "rt_try_put" && !s.hasRead(object, key):
		store = s.Primitive("rt_try_put_or_append", ir.TypeBool, object, key, value)
	case s.typeOf(key) == ir.TypeInt:
		store = s.Primitive(verb+"_int", ir.TypeBool, object, key, value)
	case s.typeOf(key) == ir.TypeString:
		store = s.Primitive("rt_try_set_string", ir.TypeBool, object, key, value)
	default:
		store = s.Primitive("rt_try_set", ir.TypeBool, object, key, value)
	}
	s.require(store.Result())
	if !isNamed && s.typeOf(key).May(ir.TypeString) {
		s.didEffect() // the key may name a metamethod
		return true
	}
	s.didSet(key, verb == "rt_try_put" && s.typeOf(key) == ir.TypeInt)
	return true
}
