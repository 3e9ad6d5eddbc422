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

// mergeVirtuals decides which of the values that meet at a block stay virtual, and
// allocates the other tables on the way there. A value stays if it names a table
// with the same keys on each way, and its other names are the same on each.
func (s *speculator) mergeVirtuals(values []*ir.Value, arrivals []arrival, offers [][]*ir.Value, merged map[*ir.Value]*virtual) {
	tables := func(i int) []*virtual {
		found := make([]*virtual, len(arrivals))
		for j, a := range arrivals {
			found[j] = a.virtuals[offers[j][i]]
		}
		return found
	}
	var candidates []int
	for i := range values {
		if slices.ContainsFunc(tables(i), func(v *virtual) bool { return v != nil }) {
			candidates = append(candidates, i)
		}
	}
	for again := true; again; {
		again = false
		for _, i := range candidates {
			own := tables(i)
			if !slices.ContainsFunc(own, func(v *virtual) bool { return v != nil }) ||
				areAlike(own) && !slices.ContainsFunc(candidates, func(other int) bool { return overlap(own, tables(other)) }) {
				continue
			}
			again = true
			for j, a := range arrivals {
				s.resume(a)
				s.realise(offers[j][i])
			}
		}
	}
	for n, i := range candidates {
		own := tables(i)
		if own[0] == nil {
			continue
		}
		if same := slices.IndexFunc(candidates[:n], func(other int) bool { return tables(other)[0] == own[0] }); same >= 0 {
			merged[values[i]] = merged[values[candidates[same]]]
		} else {
			merged[values[i]] = s.blend(own, arrivals)
		}
	}
}

func areAlike(tables []*virtual) bool {
	first := tables[0]
	return !slices.ContainsFunc(tables, func(v *virtual) bool {
		return v == nil || first == nil || !slices.Equal(v.keys, first.keys) || len(v.values) != len(first.values) || (v.metatable == nil) != (first.metatable == nil)
	})
}

// overlap reports whether two values name one table on some ways but not on all.
func overlap(a, b []*virtual) bool {
	shared := 0
	for j := range a {
		if a[j] == b[j] {
			shared++
		}
	}
	return shared > 0 && shared < len(a)
}

// blend returns one virtual table for several that are alike, with a new value wherever they differ.
func (s *speculator) blend(tables []*virtual, arrivals []arrival) *virtual {
	first := tables[0]
	blended := &virtual{made: first.made, keys: first.keys, types: make([]ir.Type, len(first.values))}
	join := func(part func(*virtual) *ir.Value) *ir.Value {
		if !slices.ContainsFunc(tables, func(v *virtual) bool { return part(v) != part(first) }) {
			return part(first)
		}
		joined := s.Value(ir.TypeAny)
		joined.Guess = part(first).Guess
		for j, a := range arrivals {
			s.resume(a)
			s.Move(joined, part(tables[j]))
		}
		return joined
	}
	for i := range first.values {
		blended.values = append(blended.values, join(func(v *virtual) *ir.Value { return v.values[i] }))
		for _, v := range tables {
			blended.types[i] |= v.types[i]
		}
	}
	blended.metatable = join(func(v *virtual) *ir.Value { return v.metatable })
	return blended
}
