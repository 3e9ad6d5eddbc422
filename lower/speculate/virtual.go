package speculate

import (
	"maps"
	"slices"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
	"github.com/neap-lua/neap/lower/ssa"
)

// virtual is a table that the fast copy has not had to allocate yet. Reads of it give
// the values that were stored, and it is made when something else needs it, if ever:
//
//	local d = {x = b.x - a.x, y = b.y - a.y}     local dx, dy = b.x - a.x, b.y - a.y
//	return d.x * d.x + d.y * d.y                 return dx * dx + dy * dy
//
// This is partial escape analysis (Stadler, Würthinger and Mössenböck, 2014). A
// virtual never changes; a store replaces it under each of its names.
type virtual struct {
	made      *ir.Instr
	keys      []string
	values    []*ir.Value // of the keys, then the items
	types     []ir.Type
	metatable *ir.Value
}

// maxVirtualFields bounds the values that a virtual table keeps alive in registers.
const maxVirtualFields = 16

// materialise allocates the chosen tables, and takes them out of the map.
func materialise(e *ssa.Emitter, virtuals map[*ir.Value]*virtual, chosen func(*virtual) bool) {
	at, made := e.At, map[*virtual]*ir.Value{}
	for _, name := range slices.SortedFunc(maps.Keys(virtuals), func(a, b *ir.Value) int { return a.ID - b.ID }) {
		v := virtuals[name]
		if !chosen(v) {
			continue
		}
		if e.At = v.made; made[v] == nil {
			table := e.Compute(ir.OpNewTable, ir.TypeTable, slices.Clone(v.values)...)
			table.Keys, table.KeepsSize, made[v] = v.keys, v.made.KeepsSize, table.Result()
			if v.metatable != nil {
				made[v] = e.Primitive("rt_with_metatable", ir.TypeTable, made[v], v.metatable).Result()
			}
		}
		e.Move(name, made[v])
		delete(virtuals, name)
	}
	e.At = at
}

// realise allocates those of some values that are virtual tables.
func (s *speculator) realise(values ...*ir.Value) {
	for _, value := range values {
		if table := s.virtuals[value]; table != nil {
			materialise(&s.Emitter, s.virtuals, func(v *virtual) bool { return v == table })
		}
	}
}

func (s *speculator) realiseAll() {
	materialise(&s.Emitter, s.virtuals, func(*virtual) bool { return true })
}

// change replaces a virtual table by an edited copy.
func (s *speculator) change(table *virtual, edit func(*virtual)) {
	edited := &virtual{table.made, slices.Clone(table.keys), slices.Clone(table.values), slices.Clone(table.types), table.metatable}
	edit(edited)
	for name, v := range s.virtuals {
		if v == table {
			s.virtuals[name] = edited
		}
	}
}

func (s *speculator) newVirtual(in *ir.Instr) bool {
	if in.Pinned || len(in.Args) > maxVirtualFields {
		return false
	}
	s.realise(in.Args...)
	table := &virtual{made: in, keys: in.Keys, values: in.Args}
	for _, arg := range in.Args {
		table.types = append(table.types, s.typeOf(arg))
	}
	s.virtuals[in.Result()] = table
	return true
}

// find returns where a virtual table keeps a key: at an index, or -1 for nowhere. It
// reports whether the key is constant enough to tell.
func (v *virtual) find(key *ir.Value) (int, bool) {
	if name, isNamed := key.ShortString(); isNamed {
		return slices.Index(v.keys, name), true
	}
	if key.Const == nil || key.Const.Kind != ir.ConstInt {
		return -1, false
	}
	if index := key.Const.Int; index >= 1 && index <= int64(len(v.values)-len(v.keys)) {
		return len(v.keys) + int(index) - 1, true
	}
	return -1, true
}

func (s *speculator) getVirtual(in *ir.Instr, table *virtual) bool {
	at, isConstant := table.find(in.Args[1])
	name, isNamed := in.Args[1].ShortString()
	switch {
	case !isConstant || table.metatable != nil && in.Overloaded:
		return false
	case at >= 0:
		value := table.values[at]
		if value.Const == nil {
			s.types[value] = s.typeOf(value) & table.types[at]
		}
		if table.metatable != nil && s.typeOf(value).May(ir.TypeNil) {
			if wanted := s.plan.soon[in.Result()]; wanted == 0 && value.Guess != nil && value.Guess.Types == ir.TypeNil || value.Const != nil {
				return false
			}
			s.requireType(value, ^ir.TypeNil)
		}
		s.assign(in.Result(), value)
	case table.metatable == nil:
		s.assign(in.Result(), ir.Nil())
	case isNamed:
		inherited := s.Primitive("rt_try_inherit", ir.TypeAny|ir.TypeFailure, table.metatable)
		inherited.Keys = []string{name}
		s.giveUnlessFailed(in, inherited)
	default:
		return false
	}
	return true
}

func (s *speculator) setVirtual(in *ir.Instr, table *virtual) bool {
	value := in.Args[2]
	at, _ := table.find(in.Args[1])
	name, isNamed := in.Args[1].ShortString()
	mayBeNil := s.typeOf(value).May(ir.TypeNil)
	switch {
	case !isNamed || isEvent(name) || in.Overloaded || s.virtuals[value] == table || len(table.values) == maxVirtualFields:
		return false
	case mayBeNil && (value.Guess == nil || value.Guess.Vague || !isLikelyPresent(value)):
		return false // storing nil neither adds a key nor leaves it where it was
	case at >= 0 && table.types[at].May(ir.TypeNil):
		return false
	}
	s.realise(value)
	s.requireType(value, ^ir.TypeNil)
	if at < 0 && table.metatable != nil && in.Op == ir.OpSet {
		s.require(s.Primitive("rt_lacks_newindex", ir.TypeBool, table.metatable).Result())
	}
	s.change(table, func(v *virtual) {
		if at < 0 {
			at = len(v.keys)
			v.keys, v.values, v.types = append(v.keys, name), slices.Insert(v.values, at, value), slices.Insert(v.types, at, 0)
		}
		v.values[at], v.types[at] = value, s.typeOf(value)
	})
	return true
}

// askVirtual answers the primitives that lead to a metamethod, without making a table that they ask about.
func (s *speculator) askVirtual(in *ir.Instr) bool {
	if !slices.ContainsFunc(in.Args, func(arg *ir.Value) bool { return s.virtuals[arg] != nil }) {
		return false
	}
	switch table := s.virtuals[in.Args[0]]; {
	case in.Primitive == primitive.IsSame:
		s.assign(in.Result(), ir.Bool(table == s.virtuals[in.Args[1]]))
		return true
	case in.Primitive == primitive.LacksKey && table != nil:
		if at, isConstant := table.find(in.Args[1]); isConstant && at < 0 {
			s.assign(in.Result(), ir.Bool(true))
			return true
		}
	case in.Primitive == primitive.Handler && table.metatable != nil:
		in.Primitive, in.Args = "rt_handler_in", []*ir.Value{table.metatable}
	}
	return false
}

// isLikelyPresent reports whether a value is unlikely to be nil. Any read of a table may give nil,
// so a guess that allows it says little; a number is rarely optional, where a table often is.
func isLikelyPresent(value *ir.Value) bool {
	types := value.Guess.Types
	return !types.May(ir.TypeNil) || types != ir.TypeNil && types.Is(ir.TypeNumber|ir.TypeNil)
}

// keepVirtuals makes an OpKeep keep what virtual tables hold, in place of themselves.
func (s *speculator) keepVirtuals(in *ir.Instr) {
	var kept []*ir.Value
	for _, arg := range in.Args {
		if table := s.virtuals[arg]; table == nil {
			kept = append(kept, arg)
		} else if kept = append(kept, table.values...); table.metatable != nil {
			kept = append(kept, table.metatable)
		}
	}
	in.Args = kept
	s.Append(in)
}
