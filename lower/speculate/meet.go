package speculate

import (
	"cmp"
	"slices"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
	"github.com/neap-lua/neap/lower/ssa"
)

// header is what the fast copy of a loop expects at its top. Every way there tests it.
type header struct {
	values    []*ir.Value // the loop's parameters, then the other values that are live
	types     []ir.Type
	constants []*ir.Value
	// cursor is the position after the current key, if the loop is a traversal with next. The
	// general copy keeps it current too, since it may come back in the middle of a round.
	cursor     *ir.Value
	invariants []hoisted
	isRejoined bool
}

// meet joins the edges that have arrived at a block, and starts its fast copy. It
// reports whether there are any.
func (s *speculator) meet(block *ir.Block) bool {
	arrivals := s.arrivals[block.ID]
	switch {
	case block.ID == 0:
		s.knowledge = newKnowledge()
	case block.Once:
		for _, a := range arrivals {
			s.resume(a)
			s.realiseAll()
			s.Jump(s.fast[block.ID], a.args...)
		}
	case len(arrivals) == 0 && s.plan.loops[block] == nil:
		return false
	case s.plan.loops[block] != nil:
		s.startLoop(block, arrivals)
	default:
		s.merge(block, arrivals)
	}
	s.Block = s.fast[block.ID]
	if s.checkpoint == nil {
		s.setCheckpoint(position{block, 0})
	}
	return true
}

func (s *speculator) resume(a arrival) { s.knowledge, s.Block, s.At = a.knowledge, a.block, a.at }

// offered returns what an arrival gives for a block's parameters and its other live values.
func (s *speculator) offered(block *ir.Block, args []*ir.Value) []*ir.Value {
	return slices.Concat(args, s.liveIn[block.ID])
}

// agree returns the type that all arrivals give value number i, and what it is the same as on all, if anything.
func (s *speculator) agree(arrivals []arrival, offers [][]*ir.Value, i int) (t ir.Type, constant *ir.Value) {
	for j, a := range arrivals {
		s.knowledge = a.knowledge
		value := s.resolved(offers[j][i])
		if t |= s.typeOf(value); j == 0 {
			constant = value
		} else if constant != nil && !ir.Same(constant, value) {
			constant = nil
		}
	}
	return t, constant
}

func (s *speculator) offers(block *ir.Block, arrivals []arrival) [][]*ir.Value {
	offers := make([][]*ir.Value, len(arrivals))
	for j, a := range arrivals {
		offers[j] = s.offered(block, a.args)
	}
	return offers
}

func (s *speculator) merge(block *ir.Block, arrivals []arrival) {
	values, offers, merged := s.offered(block, block.Params), s.offers(block, arrivals), newKnowledge()
	merged.checkpoint = arrivals[0].checkpoint
	for _, a := range arrivals {
		if a.checkpoint != merged.checkpoint {
			merged.checkpoint = nil
		}
	}
	s.mergeVirtuals(values, arrivals, offers, merged.virtuals)
	for i, value := range values {
		t, constant := s.agree(arrivals, offers, i)
		if merged.types[value] = t; constant != nil && constant != value && merged.virtuals[value] == nil && mayStandFor(constant, value) {
			merged.same[value], merged.types[constant] = constant, t
		}
		subject := arrivals[0].typeNames[offers[0][i]]
		if subject != nil && (len(arrivals) == 1 || i >= len(block.Params) &&
			!slices.ContainsFunc(arrivals, func(a arrival) bool { return a.typeNames[value] != subject })) {
			merged.typeNames[value] = subject
		}
	}
	for e, value := range arrivals[0].available {
		if slices.ContainsFunc(arrivals, func(a arrival) bool { return a.available[e] != value }) {
			continue
		}
		merged.available[e] = value
		for _, part := range []*ir.Value{value, e.operands[0].value, e.operands[1].value} {
			if part != nil && part.Const == nil {
				merged.types[part], _ = s.agree(arrivals, slices.Repeat([][]*ir.Value{{part}}, len(arrivals)), 0)
			}
		}
	}
	for _, a := range arrivals {
		s.resume(a)
		for i, param := range block.Params {
			if merged.virtuals[param] != nil {
				a.args[i] = ir.Nil()
			}
		}
		s.Jump(s.fast[block.ID], a.args...)
	}
	s.knowledge = merged
}

func (s *speculator) startLoop(block *ir.Block, arrivals []arrival) {
	loop, offers := s.plan.loops[block], s.offers(block, arrivals)
	h := &header{values: s.offered(block, block.Params), isRejoined: loop.isWorthRejoining}
	for i, value := range h.values {
		t, constant := s.agree(arrivals, offers, i)
		if len(arrivals) == 0 || i < len(block.Params) {
			t, constant = value.Type&steadyType(value), nil
		}
		if wanted := loop.demands[value]; t.May(wanted) {
			t &= wanted
		}
		if constant != nil && (constant.Const == nil || !constant.Type.Is(ir.TypeFunction)) {
			constant = nil
		}
		if t == 0 || value.Type.May(ir.TypePack|ir.TypeCell|ir.TypeSlot) {
			t = value.Type
		}
		h.types, h.constants = append(h.types, t), append(h.constants, constant)
	}
	if loop.traversal != nil {
		h.cursor = s.Value(ir.TypeInt)
	}
	for _, in := range loop.invariants {
		result := in.Result()
		h.invariants = append(h.invariants, hoisted{in, ssa.Twin(s.Func, result), cmp.Or(result.Type&loop.demands[result], result.Type)})
	}
	s.headers[block] = h
	for _, a := range arrivals {
		s.resume(a)
		s.realiseAll()
		otherwise := s.generalEntryFrom(block, a.args)
		s.admit(block, a.args, otherwise, true)
	}
	s.knowledge = newKnowledge()
	for i, value := range h.values {
		if s.types[value] = h.types[i]; h.constants[i] != nil {
			s.same[value] = h.constants[i]
		}
	}
	s.knowInvariants(h)
}

// steadyType returns the types that a value is expected to keep in every round of a loop.
func steadyType(value *ir.Value) ir.Type {
	if g := value.Guess; g != nil && !g.Vague && (g.Types.Is(ir.TypeNumber) || g.Types == ir.TypeTable || g.Types == ir.TypeString) {
		return g.Types
	}
	return value.Type
}

// generalEntryFrom returns a block that goes on with a round of a loop in the general copy.
func (s *speculator) generalEntryFrom(block *ir.Block, args []*ir.Value) *ir.Block {
	if s.checkpoint != nil {
		return s.exit()
	}
	stub := &ssa.Emitter{Func: s.Func, Block: s.Func.NewBlock(), At: s.At}
	stub.Block.Cold = true
	stub.Jump(s.generalEntry(block), slices.Clone(args)...)
	return stub.Block
}

// enterLoop takes a back edge of the fast copy.
func (s *speculator) enterLoop(block *ir.Block, args []*ir.Value) {
	s.realiseAll()
	s.admit(block, args, s.generalEntryFrom(block, args), false)
}

// rejoin goes back to the fast copy of a loop if it can, and otherwise stays in the general one.
func (s *speculator) rejoin(block *ir.Block, h *header) {
	stay := s.NewBlock()
	s.admit(block, h.values[:len(block.Params)], stay, true)
	s.Block = stay
}

// admit tests what a loop's header expects, and jumps there.
func (s *speculator) admit(block *ir.Block, args []*ir.Value, otherwise *ir.Block, isEntry bool) {
	h, offered := s.headers[block], s.offered(block, args)
	args = slices.Clone(args)
	if h == nil { // a loop in code that runs once
		s.Jump(s.fast[block.ID], args...)
		return
	}
	for i, value := range offered {
		switch constant := h.constants[i]; {
		case constant != nil && !ir.Same(s.resolved(value), constant):
			s.Guard(s.Primitive(primitive.IsSame, ir.TypeBool, value, constant).Result(), otherwise)
			s.Move(value, constant)
		case !s.typeOf(value).Is(h.types[i]):
			s.requireOrElse(s.resolved(value), h.types[i], otherwise)
		}
		if same := s.resolved(value); i < len(args) {
			args[i] = s.Value(ir.TypeAny) // a copy, since hoist assigns the loop's invariants anew
			s.Move(args[i], same)
		} else if same != value {
			s.Move(value, same)
		}
	}
	s.hoist(h, otherwise)
	if iterate := s.plan.loops[block].traversal; h.cursor != nil && isEntry {
		operands := slices.Clone(iterate.Args[1:])
		for i, operand := range operands {
			if at := slices.Index(block.Params, operand); at >= 0 {
				operands[i] = args[at]
			}
		}
		s.Move(h.cursor, s.Primitive("rt_cursor_after", ir.TypeInt, operands...).Result())
	}
	s.Jump(s.fast[block.ID], args...)
}
