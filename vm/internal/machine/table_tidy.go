package machine

import (
	"slices"
	"unsafe"
)

// tidy makes room in a dictionary that has as many entries as its mark.
func (t *Table) tidy() {
	if t.flags&integerEntries != 0 {
		if length := t.denseLength(); length > 0 {
			t.takeOver(length)
			t.absorbEntries()
		}
	}
	t.shape.state.Reserve(2 * int(t.shape.mark) * (entrySize + valueSize)) // nothing may fail while the index is stale
	count := t.dropDeadEntries()
	mark := max(firstMark, powerOfTwo(count+count/2+1))
	t.shape.mark = mark
	t.shape.resize(mark)
	if t.slotRoom != mark {
		t.resizeSlots(mark, count)
	}
}

// denseLength returns the largest integer key up to which the list would be more than half full, or 0.
func (t *Table) denseLength() uint32 {
	var buffer [firstMark]uint32
	keys, bound := buffer[:0], 2*(uint64(t.length)+uint64(t.shape.count()))
	for entry, key := range t.shape.keys {
		if key.IsInt() && key.bits-1 < bound && !t.slot(uint32(entry)).IsNil() {
			keys = append(keys, uint32(key.bits))
		}
	}
	slices.Sort(keys)
	for i, key := range slices.Backward(keys) {
		if t.length+uint32(i)+1 > key/2 {
			return key
		}
	}
	return 0
}

// dropDeadEntries closes up the entries, and returns how many are left. It leaves the index stale.
func (t *Table) dropDeadEntries() uint32 {
	shape, values := t.shape, t.values()
	kept, fieldsMoved := 0, false
	t.flags &^= integerEntries
	for entry, key := range shape.keys {
		stays := !values[entry].IsNil() || key.isShortString() && shape.mark < keepingMark
		fieldsMoved = fieldsMoved || key.isShortString() && (!stays || kept != entry)
		if !stays {
			continue
		}
		if key.IsInt() && key.Int() > 0 {
			t.flags |= integerEntries
		}
		if kept != entry {
			shape.keys[kept], values[kept] = key, values[entry]
		}
		kept++
	}
	clear(shape.keys[kept:])
	clear(values[kept:])
	shape.keys = shape.keys[:kept]
	if fieldsMoved {
		t.shape = shape.renewed()
	}
	return uint32(kept)
}

// renewed moves a dictionary to an address that no instruction has cached.
func (s *shape) renewed() *shape {
	next := &shape{keys: s.keys, buckets: s.buckets, mask: s.mask, shift: s.shift, state: s.state}
	*s = shape{}
	for entry := range next.count() {
		next.note(entry)
	}
	return next
}

// resize gives a dictionary room for a number of keys, and rebuilds its index.
func (s *shape) resize(room uint32) {
	if int(room) != cap(s.keys) {
		keys := s.state.allocateValues(room)
		s.state.allocate(int(room) * (entrySize - valueSize))
		old := s.keys
		s.keys = keys[:copy(keys, old)]
		if len(old) <= smallDictionary {
			clear(old) // they may be in the shape's own block, which stays
		}
	}
	s.reindex(room)
}

// forget replaces the key of a dictionary's dead entry by one that equals no value.
func (s *shape) forget(entry uint32) {
	s.key(entry).pointer = unsafe.Add(nil, signalTag)
}

// site is what the tables of a constructor grew to, so that later ones start with room for it.
type site struct{ slots, items uint8 }

const (
	siteCount = 1 << 11
	// A wrong guess wastes room, so guesses are small.
	maxGuessedSlots = 12
	maxGuessedItems = 4
)

func (s *site) noteSlots(count uint32) {
	if count <= maxGuessedSlots {
		s.slots = max(s.slots, uint8(count))
	}
}

func (s *site) noteItems(room uint32) {
	if room <= maxGuessedItems {
		s.items = uint8(room)
	}
}
