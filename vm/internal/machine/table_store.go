package machine

import (
	"math"
	"slices"
	"unsafe"
)

// This file follows the rules of docs/tables.md, and uses its terms.

// maxRoom bounds a list and the entries, so that doubling either fits 32 bits.
const maxRoom = 1 << 30

// Set stores a value. It raises an error if the key is nil or NaN.
func (t *Table) Set(key, value Value) {
	switch key = normalKey(key); {
	case key.IsInt():
		t.SetInt(key.Int(), value)
	case key.IsNil():
		t.shape.state.current.fail("table index is nil")
	case key.IsFloat() && math.IsNaN(key.Float()):
		t.shape.state.current.fail("table index is NaN")
	default:
		t.setEntry(key, value, true)
	}
}

// SetField stores the value of a string key.
func (t *Table) SetField(name string, value Value) {
	t.setEntry(t.shape.state.constant(name), value, false)
}

// SetInt stores the value of an integer key.
func (t *Table) SetInt(key int64, value Value) {
	if uint64(key)-1 == uint64(t.length) && t.length == t.listRoom && !value.IsNil() {
		t.cutSparseList()
	}
	t.storeInt(key, value)
}

// SetItems stores values under the keys from first on, one after another.
func (t *Table) SetItems(first int64, values []Value) {
	// Appending to a list without holes cannot cut it, and takes over no entry.
	if t.length == 0 && first == 1 && t.flags&integerEntries == 0 && !slices.ContainsFunc(values, Value.IsNil) {
		t.SetList(values)
		return
	}
	for i, value := range values {
		t.SetInt(first+int64(i), value)
	}
}

// storeInt is SetInt, and never cuts the list.
func (t *Table) storeInt(key int64, value Value) {
	switch index := uint64(key) - 1; {
	case index < uint64(t.length):
		*t.item(index) = value
		t.trimList()
	case index != uint64(t.length):
		t.setEntry(Int(key), value, true)
	case !value.IsNil():
		t.appendItem(value)
		t.absorbEntries()
	}
}

func (t *Table) trimList() {
	for t.length > 0 && t.item(uint64(t.length-1)).IsNil() {
		t.length--
	}
}

func (t *Table) appendItem(value Value) {
	if t.length == t.listRoom {
		t.resizeList(max(powerOfTwo(t.length+1), 4))
		t.shape.state.sites[t.site].noteItems(t.listRoom)
	}
	*t.item(uint64(t.length)) = value
	t.length++
}

// absorbEntries appends the entries that continue the list.
func (t *Table) absorbEntries() {
	for t.flags&integerEntries != 0 {
		value := t.takeEntry(int64(t.length) + 1)
		if value.IsNil() {
			return
		}
		t.appendItem(value)
	}
}

// takeEntry returns the value of an entry whose key joins the list, and kills it.
// The key is spoiled, so that a traversal that meets it does not go on from here.
func (t *Table) takeEntry(key int64) (value Value) {
	if entry, found := t.shape.find(Int(key)); found {
		value, *t.slot(entry) = *t.slot(entry), Value{}
		t.shape.forget(entry)
	}
	return value
}

func (s *State) allocateValues(count uint32) []Value {
	if count > maxRoom {
		s.current.fail("table overflow")
	}
	s.allocate(int(count) * valueSize)
	return make([]Value, count)
}

// moveValues moves the values in use to an array of another size.
func (s *State) moveValues(from unsafe.Pointer, used, room uint32) unsafe.Pointer {
	if room == 0 {
		return nil
	}
	old, values := unsafe.Slice((*Value)(from), used), s.allocateValues(room)
	if copy(values, old); used <= maxInline {
		clear(old) // they may be in the table's own block, which stays
	}
	return unsafe.Pointer(unsafe.SliceData(values))
}

func (t *Table) resizeList(room uint32) {
	t.items, t.listRoom = t.shape.state.moveValues(t.items, t.length, room), room
}

func (t *Table) resizeSlots(room, used uint32) {
	t.slots, t.slotRoom = t.shape.state.moveValues(t.slots, used, room), room
}

// growList makes room for a length. The list's room, in the document's sense, is
// always the first power of two from 64 on that holds listRoom.
func (t *Table) growList(length uint32) {
	switch {
	case length <= t.listRoom:
	case t.length == 0 && (length < firstRoom || length == powerOfTwo(length)):
		t.resizeList(length)
	default:
		t.resizeList(powerOfTwo(length))
	}
}

// cutSparseList cuts a full list before its first hole if it is mostly holes.
func (t *Table) cutSparseList() {
	if t.length < firstRoom {
		return
	}
	list, present := t.List(), 0
	for _, item := range list {
		if !item.IsNil() {
			if present++; present > len(list)/4 {
				return
			}
		}
	}
	t.length = uint32(slices.IndexFunc(list, Value.IsNil))
	kept := int(t.length)
	t.resizeList(max(powerOfTwo(t.length), firstRoom))
	for i, item := range list[kept:] {
		if !item.IsNil() {
			t.storeInt(int64(kept+i+1), item)
		}
	}
}

// setEntry stores the value of a normal key that is outside the list, and not next to it.
func (t *Table) setEntry(key, value Value, computed bool) {
	if entry, found := t.shape.find(key); found && (!t.slot(entry).IsNil() || key.isShortString()) {
		*t.slot(entry) = value
	} else if !value.IsNil() {
		t.addEntry(key, value, computed)
	}
}

func (t *Table) addEntry(key, value Value, computed bool) {
	if t.shape.shared != nil {
		if key.isShortString() {
			if next := t.shape.with(key, computed); next != nil {
				t.extend(next, value)
				return
			}
		}
		t.shape = t.shape.dictionary(powerOfTwo(t.shape.count() + 1))
	}
	if t.shape.count() == t.shape.mark {
		if t.tidy(); key.IsInt() {
			t.storeInt(key.Int(), value)
			return
		}
	}
	count := t.shape.count()
	if int(count) == cap(t.shape.keys) {
		t.shape.resize(t.shape.mark)
	}
	if count == t.slotRoom {
		t.resizeSlots(uint32(cap(t.shape.keys)), count)
	}
	if key.IsInt() && key.Int() > 0 {
		t.flags |= integerEntries
	}
	t.shape.append(key)
	*t.slot(count) = value
}

// extend moves to a shared shape with one more key.
func (t *Table) extend(next *shape, value Value) {
	count := t.shape.count()
	if count == t.slotRoom {
		t.resizeSlots(max(powerOfTwo(count+1), 4), count)
	}
	next.state.sites[t.site].noteSlots(count + 1)
	t.shape = next
	*t.slot(count) = value
}

// initField stores a keyed field of a constructor.
func (t *Table) initField(key, value Value) {
	if !key.isShortString() {
		t.Set(key, value)
	} else if entry, found := t.shape.find(key); found {
		*t.slot(entry) = value
	} else {
		t.addEntry(key, value, false)
	}
}

// SetList stores items from 1 on, as a constructor does.
func (t *Table) SetList(items []Value) { t.initItems(1, items) }

// initItems stores positional items of a constructor, from a key on.
func (t *Table) initItems(first uint32, items []Value) {
	start, present := first-1, len(items)
	for present > 0 && items[present-1].IsNil() {
		present--
	}
	end := start + uint32(present)
	if present > 0 && end > t.length {
		t.takeOver(end)
	}
	if start < t.length {
		copy(t.List()[start:], items)
	}
	for i := present; i < len(items) && t.flags&integerEntries != 0; i++ {
		t.takeEntry(int64(first) + int64(i))
	}
	t.trimList()
	t.absorbEntries()
}

// takeOver lengthens the list, which receives the entries that have its new keys.
func (t *Table) takeOver(length uint32) {
	t.growList(length)
	for index := t.length; index < length && t.flags&integerEntries != 0; index++ {
		*t.item(uint64(index)) = t.takeEntry(int64(index) + 1)
	}
	t.length = length
}
