package machine

import "unsafe"

// Table is a Lua table: the list and the entries that docs/tables.md describes.
// Its methods ignore metamethods.
//
// Slots past the shape's keys and items past the length are nil.
type Table struct {
	shape     *shape
	slots     unsafe.Pointer // of Value
	items     unsafe.Pointer // of Value
	metatable *Table
	length    uint32
	listRoom  uint32
	slotRoom  uint32
	site      uint16 // of its constructor, in State.sites; 0 if none
	header
}

// header is what the marker knows of an object.
type header struct {
	epoch uint8 // of the last marking that reached it
	flags uint8
}

const (
	finalizable    = 1 << iota // it is in State.finalizable
	integerEntries             // an entry may have a positive integer key
)

const (
	tableSize = int(unsafe.Sizeof(Table{}))
	// maxInline is how many values can share a block with their table.
	maxInline = 16
	firstRoom = 64
)

func tableWith[Room any]() *Table {
	return &new(struct {
		Table
		_ Room
	}).Table
}

// allocateTable returns a table that is followed by room for at least a number of values, and that number.
func allocateTable(values uint32) (*Table, uint32) {
	switch values {
	case 0:
		return new(Table), 0
	case 1:
		return tableWith[[1]Value](), 1
	case 2:
		return tableWith[[2]Value](), 2
	case 3:
		return tableWith[[3]Value](), 3
	case 4:
		return tableWith[[4]Value](), 4
	case 5:
		return tableWith[[5]Value](), 5
	case 6:
		return tableWith[[6]Value](), 6
	case 7, 8:
		return tableWith[[8]Value](), 8
	case 9, 10, 11, 12:
		return tableWith[[12]Value](), 12
	}
	return tableWith[[maxInline]Value](), maxInline
}

func (s *State) newTable(layout *shape, slots, items uint32) *Table {
	if slots+items > maxInline {
		table := s.newTable(layout, 0, 0)
		table.resizeSlots(slots, 0)
		table.resizeList(items)
		return table
	}
	table, room := allocateTable(slots + items)
	s.used += int64(tableSize) + int64(room)*valueSize
	table.shape, table.slotRoom, table.listRoom = layout, room-items, items
	if room > items {
		table.slots = unsafe.Add(unsafe.Pointer(table), tableSize)
	}
	if items > 0 {
		table.items = unsafe.Add(unsafe.Pointer(table), tableSize+int(room-items)*valueSize)
	}
	return table
}

// NewTable returns an empty table with room for some items and fields.
func (t *Thread) NewTable(items, fields int) *Table {
	return t.state.newTable(t.state.emptyShape, uint32(min(max(fields, 0), maxSharedKeys)), uint32(min(max(items, 0), firstRoom)))
}

func (t *Table) size() int64 {
	return int64(tableSize) + (int64(t.slotRoom)+int64(t.listRoom))*valueSize
}

// Value returns the table as a value.
func (t *Table) Value() Value { return reference(unsafe.Pointer(t), tableTag) }

// Metatable returns the table's metatable, or nil.
func (t *Table) Metatable() *Table { return t.metatable }

// Length returns the border that # gives.
func (t *Table) Length() int64 { return int64(t.length) }

// List returns items 1 to Length, in place. A caller may overwrite them, but not the last with nil.
func (t *Table) List() []Value { return unsafe.Slice((*Value)(t.items), t.length) }

func (t *Table) values() []Value { return unsafe.Slice((*Value)(t.slots), len(t.shape.keys)) }

func (t *Table) item(index uint64) *Value {
	return (*Value)(unsafe.Add(t.items, uintptr(index)*valueSize))
}

func (t *Table) slot(entry uint32) *Value {
	return (*Value)(unsafe.Add(t.slots, uintptr(entry)*valueSize))
}

// normalKey turns a float with an integer's value into that integer.
func normalKey(key Value) Value {
	if key.IsFloat() {
		if i, whole := key.exactInteger(); whole {
			return Int(i)
		}
	}
	return key
}

func (t *Table) entry(key Value) Value {
	if entry, found := t.shape.find(key); found {
		return *t.slot(entry)
	}
	return Value{}
}

// Get returns the value of a key.
func (t *Table) Get(key Value) Value {
	if key = normalKey(key); key.IsInt() {
		return t.GetInt(key.Int())
	}
	return t.entry(key)
}

// GetInt returns the value of an integer key.
func (t *Table) GetInt(key int64) Value {
	if index := uint64(key) - 1; index < uint64(t.length) {
		return *t.item(index)
	}
	return t.entry(Int(key))
}

// GetField returns the value of a string key.
func (t *Table) GetField(name string) Value { return t.entry(t.shape.state.text(name)) }

// Next returns the key and value that follow a key, or nils after the last. It is
// not valid to ask about a key that the table never had, such as 1.0 for 1.
func (t *Table) Next(key Value) (nextKey, value Value, valid bool) {
	shape, entry := t.shape, uint32(0)
	if key.IsNil() || key.IsInt() && key.bits-1 < uint64(t.length) {
		for index := key.bits; index < uint64(t.length); index++ {
			if item := *t.item(index); !item.IsNil() {
				return Int(int64(index + 1)), item, true
			}
		}
	} else if previous, found := shape.find(key); found {
		entry = previous + 1
	} else if !key.IsInt() || key.bits-1 >= uint64(t.listRoom) {
		return Value{}, Value{}, false
	} // otherwise the key was an item, and the list has since shrunk
	for ; entry < shape.count(); entry++ {
		if value := *t.slot(entry); !value.IsNil() {
			shape.cursor = entry
			return *shape.key(entry), value, true
		}
	}
	return Value{}, Value{}, true
}
