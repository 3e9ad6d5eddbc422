package bytecode

import (
	"math"

	"github.com/neap-lua/neap/lower/ir"
)

// newCopy returns a value that is to hold the same as an operand.
func (s *selector) newCopy(of *ir.Value) int {
	id := s.newValue()
	if of.Const != nil {
		s.values[id].meaning = content(^s.constant(of))
	} else {
		s.values[id].meaning = s.values[s.id(of)].meaning
	}
	return id
}

func (s *selector) id(v *ir.Value) int {
	if alias := s.notes[v.ID].alias; alias != 0 {
		return int(alias)
	}
	return v.ID
}

func (s *selector) constant(v *ir.Value) int {
	c := v.Const
	if c.Kind == ir.ConstString {
		return intern(s.prototype, s.texts, c.Text, c)
	}
	return intern(s.prototype, s.constants[c.Kind], uint64(c.Int)|math.Float64bits(c.Float), c)
}

func intern[K comparable](p *Prototype, indices map[K]int, key K, c *ir.Constant) int {
	index, known := indices[key]
	if !known {
		index = len(p.Constants)
		indices[key], p.Constants = index, append(p.Constants, *c)
	}
	return index
}

// nearConstant returns the index of a constant operand, if a byte can hold it.
func (s *selector) nearConstant(v *ir.Value) (int, bool) {
	if v.Const == nil {
		return 0, false
	}
	index := s.constant(v)
	return index, index <= math.MaxUint8
}

func smallInteger(v *ir.Value) (int, bool) {
	if v.Const == nil || v.Const.Kind != ir.ConstInt || uint64(v.Const.Int) > math.MaxUint8 {
		return 0, false
	}
	return int(v.Const.Int), true
}

// register returns a value that holds an operand, loading a constant now.
func (s *selector) register(v *ir.Value) int {
	if v.Const == nil {
		return s.id(v)
	}
	return s.move(s.newCopy(v), v)
}

func (s *selector) move(target int, v *ir.Value) int {
	if v.Const != nil {
		s.add(OpLoad, target, s.constant(v))
	} else {
		s.add(OpMove, target, s.id(v))
	}
	return target
}

func (s *selector) listOf(args []*ir.Value) span {
	list := s.newList(len(args))
	for i, arg := range args {
		switch item := &s.items(list)[i]; {
		case arg.Const != nil:
			*item = ^int32(s.constant(arg))
		case s.notes[arg.ID].upvalue != 0:
			*item = -s.notes[arg.ID].upvalue
		default:
			*item = int32(s.id(arg))
		}
	}
	return list
}

// A variant is one way to encode a binary operator.
type variant struct {
	operator    ir.Op
	left, right Role
	use         use
}

type use uint8

const (
	asValue use = iota
	jumpIf
	jumpUnless
)

// variant picks the opcode that takes a binary operator's operands most directly.
func (s *selector) variant(in *ir.Instr, use use) (op Opcode, left, right int) {
	x, y := in.Args[0], in.Args[1]
	if op, exists := variants[variant{in.Op, Source, Immediate, use}]; exists {
		if immediate, fits := smallInteger(y); fits {
			return op, s.register(x), immediate
		}
	}
	if op, exists := variants[variant{in.Op, Source, Constant, use}]; exists {
		if index, fits := s.nearConstant(y); fits {
			return op, s.register(x), index
		}
		if index, fits := s.nearConstant(x); fits {
			return variants[variant{in.Op, Constant, Source, use}], index, s.register(y)
		}
	}
	return variants[variant{in.Op, Source, Source, use}], s.register(x), s.register(y)
}
