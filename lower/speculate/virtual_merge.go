package speculate

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
)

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
