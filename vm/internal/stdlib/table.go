package stdlib

import (
	"math"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// OpenTable returns the table library.
func OpenTable(t *machine.Thread) *machine.Table {
	return newLibrary(t, []machine.Native{
		{Name: "concat", Call: tableConcat},
		{Name: "insert", Call: tableInsert, Quick: quickInsert},
		{Name: "pack", Call: tablePack},
		{Name: "unpack", Call: tableUnpack},
		{Name: "remove", Call: tableRemove, Quick: quickRemove},
		{Name: "move", Call: tableMove},
		{Name: "sort", Call: tableSort},
	})
}

// plainTable returns the table in value if it has no metatable, or else nil.
func plainTable(value machine.Value) *machine.Table {
	if value.IsTable() && value.Table().Metatable() == nil {
		return value.Table()
	}
	return nil
}

// sequence is a table, or a value whose metamethods make it act as one.
type sequence struct {
	t     *machine.Thread
	value machine.Value
}

// checkSequence accepts a table, or another value with all the given metamethods.
func checkSequence(t *machine.Thread, position int, metamethods ...string) sequence {
	value := t.Arg(position)
	if !value.IsTable() {
		for _, name := range metamethods {
			if t.Metafield(value, name).IsNil() {
				t.TypeError(position, "table")
			}
		}
	}
	return sequence{t, value}
}

// checkMutableSequence returns the first argument and its length.
func checkMutableSequence(t *machine.Thread) (sequence, int64) {
	items := checkSequence(t, 1, "__index", "__newindex", "__len")
	return items, t.Length(items.value)
}

// list returns the first items in place. A sequence with a metatable shows none.
func (s sequence) list() []machine.Value {
	if table := plainTable(s.value); table != nil {
		return table.List()
	}
	return nil
}

func (s sequence) get(index int64) machine.Value {
	if s.value.IsTable() {
		table := s.value.Table()
		if item := table.GetInt(index); !item.IsNil() || table.Metatable() == nil {
			return item
		}
	}
	return s.t.Index(s.value, machine.Int(index))
}

func (s sequence) set(index int64, item machine.Value) {
	if table := plainTable(s.value); table != nil {
		table.SetInt(index, item)
	} else {
		s.t.SetIndex(s.value, machine.Int(index), item)
	}
}

// copyTo stores count items from first on in target, from destination on, one after another in the given direction.
func (s sequence) copyTo(target sequence, first, destination, count int64, backward bool) {
	for count > 0 {
		// Stores before a list's last item only overwrite, so their order cannot show.
		from, to := s.list(), target.list()
		if first >= 1 && destination >= 1 && count <= int64(len(from))-first+1 && count <= int64(len(to))-destination {
			s.t.Work(int(count) / valuesPerStep)
			copy(to[destination-1:], from[first-1:][:count])
			return
		}
		if table := plainTable(target.value); table != nil && !backward && first >= 1 && count <= int64(len(from))-first+1 && !s.value.RawEqual(target.value) {
			s.t.Work(int(count))
			table.SetItems(destination, from[first-1:][:count])
			return
		}
		s.t.Work(1)
		if count--; backward {
			target.set(destination+count, s.get(first+count))
		} else {
			target.set(destination, s.get(first))
			first, destination = first+1, destination+1
		}
	}
}

func tableInsert(t *machine.Thread) int {
	items, length := checkMutableSequence(t)
	switch t.ArgCount() {
	case 2:
		items.set(length+1, t.Arg(2))
	case 3:
		position := t.CheckInt(2)
		checkArg(t, uint64(position-1) < uint64(length+1), 2, "position out of bounds")
		if position < length+1 {
			items.copyTo(items, position, position+1, length+1-position, true)
		}
		items.set(position, t.Arg(3))
	default:
		t.Errorf("wrong number of arguments to 'insert'")
	}
	return 0
}

func quickInsert(_ *machine.Thread, args []machine.Value) machine.Value {
	if len(args) == 2 {
		if table := plainTable(args[0]); table != nil {
			table.SetInt(table.Length()+1, args[1])
			return machine.NoResult
		}
	}
	return machine.Declined
}

func tableRemove(t *machine.Thread) int {
	items, length := checkMutableSequence(t)
	position := t.OptInt(2, length)
	checkArg(t, position == length || uint64(position-1) <= uint64(length), 2, "position out of bounds")
	t.Push(items.get(position))
	if position < length {
		items.copyTo(items, position+1, position, length-position, false)
		position = length
	}
	items.set(position, machine.Value{})
	return 1
}

func quickRemove(_ *machine.Thread, args []machine.Value) machine.Value {
	if len(args) == 1 {
		if table := plainTable(args[0]); table != nil {
			last := table.GetInt(table.Length())
			table.SetInt(table.Length(), machine.Value{})
			return last
		}
	}
	return machine.Declined
}

func tableMove(t *machine.Thread) int {
	first, last, destination := t.CheckInt(2), t.CheckInt(3), t.CheckInt(4)
	targetPosition := 5
	if t.Arg(5).IsNil() {
		targetPosition = 1
	}
	source, target := checkSequence(t, 1, "__index"), checkSequence(t, targetPosition, "__newindex")
	if first <= last {
		checkArg(t, first > 0 || last < math.MaxInt64+first, 3, "too many elements to move")
		count := last - first + 1
		checkArg(t, destination <= math.MaxInt64-count+1, 4, "destination wrap around")
		overlaps := destination > first && destination <= last && t.Equal(source.value, target.value)
		source.copyTo(target, first, destination, count, overlaps)
	}
	return result(t, target.value)
}

func tableConcat(t *machine.Thread) int {
	items := checkSequence(t, 1, "__index", "__len")
	length := t.Length(items.value)
	separator, first, last := t.OptString(2, ""), t.OptInt(3, 1), t.OptInt(4, length)
	if list := items.list(); first >= 1 && first <= last && last <= int64(len(list)) {
		if joined, ok := joinStrings(t, list[first-1:last], separator); ok {
			return result(t, joined)
		}
	}
	out := newBuilder(t)
	for index := first; index <= last; index++ {
		t.Work(1)
		out.hold()
		item := items.get(index)
		if out.release(); !out.addValue(item) {
			t.Errorf("invalid value (%s) at index %d in table for 'concat'", item.TypeName(), index)
		}
		if index == last {
			break
		}
		out.add(separator)
	}
	return result(t, out.finish())
}

// joinStrings writes the result in place, which it can if every item is a string.
func joinStrings(t *machine.Thread, items []machine.Value, separator string) (machine.Value, bool) {
	length := len(separator) * (len(items) - 1)
	for _, item := range items {
		if !item.IsString() {
			return machine.Value{}, false
		}
		length += len(item.Str())
	}
	t.Work(len(items) + length/bytesPerStep)
	return t.BuildString(length, func(out []byte) {
		for _, item := range items {
			if out = out[copy(out, item.Str()):]; separator != "" {
				out = out[copy(out, separator):]
			}
		}
	}), true
}

func tablePack(t *machine.Thread) int {
	count := t.ArgCount()
	t.Work(count / valuesPerStep)
	packed := t.NewTable(count, 1)
	packed.SetList(t.Args())
	packed.SetField("n", integer(count))
	return result(t, packed.Value())
}

func tableUnpack(t *machine.Thread) int {
	items, first := sequence{t, t.Arg(1)}, t.OptInt(2, 1)
	var last int64
	if t.Arg(3).IsNil() {
		last = t.Length(items.value)
	} else {
		last = t.CheckInt(3)
	}
	if first > last {
		return 0
	}
	count := int(last - first + 1)
	if uint64(last-first) >= math.MaxInt32 || !t.HasRoom(count) {
		t.Errorf("too many results to unpack")
	}
	t.Work(count / valuesPerStep)
	if list := items.list(); first >= 1 && last <= int64(len(list)) {
		return t.Return(list[first-1 : last]...)
	}
	for i := range int64(count) {
		t.Push(items.get(first + i))
	}
	return count
}
