package machine

import (
	"strings"
	"unsafe"

	"github.com/neap-lua/neap/lower/ir"
)

// A marker finds what a program can still reach, and adds up its size. It frees nothing.
type marker struct {
	state      *State
	honourWeak bool
	bytes      int64
	pending    []Value
	seen       map[unsafe.Pointer]struct{} // natives and long strings, which have no header

	weakValues []*Table
	weakKeys   []*Table
	waiting    map[unsafe.Pointer][]Value // by an unmarked key: the values that it would keep alive
}

func (s *State) newMarker(honourWeak bool) *marker {
	s.epoch = s.epoch%255 + 1
	m := &marker{state: s, honourWeak: honourWeak, seen: map[unsafe.Pointer]struct{}{}, waiting: map[unsafe.Pointer][]Value{}}
	m.markAll([]Value{s.registry.Value(), s.globals.Value(), s.loaded.Value(), s.main.Value(), s.current.Value()})
	m.markAll(s.doomed)
	for _, metatable := range s.metatables {
		m.markTable(metatable)
	}
	for _, variable := range s.abandoned {
		m.mark(variable.value)
	}
	m.drain()
	return m
}

// recount makes the estimate of memory exact. It changes nothing else, so it may run anywhere.
func (s *State) recount() {
	m := s.newMarker(false)
	m.markAll(s.finalizable)
	m.drain()
	m.finish()
}

func (m *marker) finish() {
	m.state.used = m.bytes
	m.state.plan()
}

func (v Value) header() *header {
	switch v.tag() {
	case tableTag:
		return &v.Table().header
	case closureTag:
		return &v.closure().header
	case userdataTag:
		return &v.Userdata().header
	case threadTag:
		return &v.Thread().header
	}
	return nil
}

// isDead reports whether a value is an object that a weak table may lose, and is not marked.
func (m *marker) isDead(v Value) bool {
	if h := v.header(); h != nil {
		return h.epoch != m.state.epoch
	}
	if v.isNative() && v.native().Upvalues != nil {
		_, seen := m.seen[v.pointer]
		return !seen
	}
	return false
}

func (m *marker) firstSight(v Value) bool {
	_, seen := m.seen[v.pointer]
	m.seen[v.pointer] = struct{}{}
	return !seen
}

func (m *marker) mark(v Value) {
	switch v.tag() {
	case immediateTag:
	case stringTag:
		// A short string is counted at each use, which costs less than remembering it.
		if length := v.stringLength(); length <= ir.MaxShortString || m.firstSight(v) {
			m.bytes += int64(textSize(length))
		}
	case cellTag: // in a register, and so in no cycle of cells
		if content := *v.cell(); content.tag() != cellTag {
			m.mark(content)
		}
	case nativeTag:
		if v.native().Upvalues != nil && m.firstSight(v) {
			m.pending = append(m.pending, v)
		}
	default:
		if h := v.header(); h.epoch != m.state.epoch {
			h.epoch = m.state.epoch
			m.pending = append(m.pending, v)
		}
	}
}

func (m *marker) markAll(values []Value) {
	for _, v := range values {
		if v.tag() != immediateTag {
			m.mark(v)
		}
	}
}

func (m *marker) markTable(table *Table) {
	if table != nil {
		m.mark(table.Value())
	}
}

func (m *marker) drain() {
	for len(m.pending) > 0 {
		v := m.pending[len(m.pending)-1]
		m.pending = m.pending[:len(m.pending)-1]
		if len(m.waiting) > 0 {
			m.markAll(m.waiting[v.pointer])
			delete(m.waiting, v.pointer)
		}
		switch v.tag() {
		case tableTag:
			m.scanTable(v.Table())
		case closureTag:
			m.scanClosure(v.closure())
		case nativeTag:
			m.bytes += int64(unsafe.Sizeof(Native{})) + int64(v.native().Weight)
			m.markAll(v.native().Upvalues)
		case userdataTag:
			m.bytes += int64(v.Userdata().size())
			m.markTable(v.Userdata().metatable)
			m.markAll(v.Userdata().Values)
		default:
			m.scanThread(v.Thread())
		}
	}
}

func (m *marker) scanTable(table *Table) {
	m.bytes += int64(tableSize) + (int64(table.slotRoom)+int64(table.listRoom))*valueSize
	isDictionary := table.shape.shared == nil
	if isDictionary {
		m.bytes += int64(shapeSize + cap(table.shape.keys)*entrySize)
	}
	m.markTable(table.metatable)
	var weakKeys, weakValues bool
	if mode := table.metatable.event(EventMode); mode.IsString() && m.honourWeak {
		weakKeys, weakValues = strings.Contains(mode.Str(), "k"), strings.Contains(mode.Str(), "v")
	}
	switch {
	case weakKeys || weakValues:
		m.scanWeakTable(table, weakKeys, weakValues)
	case isDictionary:
		for entry, value := range table.values() {
			if !value.IsNil() {
				m.mark(table.shape.keys[entry])
			}
		}
		fallthrough
	default:
		m.markAll(table.List())
		m.markAll(table.values())
	}
}

func (m *marker) scanWeakTable(table *Table, weakKeys, weakValues bool) {
	if weakKeys {
		m.weakKeys = append(m.weakKeys, table)
	}
	if weakValues {
		m.weakValues = append(m.weakValues, table)
	}
	markUnlessWeak := func(v Value, weak bool) {
		if !weak || v.IsString() {
			m.mark(v)
		}
	}
	for _, item := range table.List() {
		markUnlessWeak(item, weakValues)
	}
	for entry, value := range table.values() {
		switch key := table.shape.keys[entry]; {
		case value.IsNil():
		case !weakValues && m.isDead(key):
			m.waiting[key.pointer] = append(m.waiting[key.pointer], value)
		default:
			markUnlessWeak(key, weakKeys)
			markUnlessWeak(value, weakValues)
		}
	}
}

func (m *marker) scanClosure(c *closure) {
	cells := c.cells()
	m.bytes += int64(closureSize(len(cells)) + len(cells)*valueSize)
	for _, cell := range cells {
		m.mark(*cell)
	}
	if fn := c.function; fn.epoch != m.state.epoch {
		fn.epoch = m.state.epoch
		m.bytes += int64(fn.size())
		m.markAll(unsafe.Slice((*Value)(fn.constants), len(fn.prototype.Constants)))
	}
}

// scanThread marks the registers that each Lua frame still needs, so that a dead temporary keeps nothing alive.
func (m *marker) scanThread(t *Thread) {
	m.bytes += int64(t.size())
	m.mark(t.failure)
	m.mark(t.Hook().Function)
	for _, variable := range t.closing {
		m.mark(variable.value)
	}
	end := t.freeSlot()
	if m.honourWeak {
		clear(t.stack[end:]) // lets Go free what returned functions left there
	}
	for depth, underPack := t.depth(), false; depth >= 0; depth-- {
		f := &t.frames[depth]
		first := t.firstSlot(f)
		if f.flags&nativeFrame != 0 || underPack {
			m.markAll(t.stack[first:end])
		} else {
			fn := t.function(f)
			m.markAll(t.stack[f.base-1-f.varargs(fn) : f.base])
			m.markRegisters(t.stack[f.base:end], fn, fn.position(f))
		}
		end, underPack = first, f.after == restorePack
	}
}

// markRegisters marks the live registers of a frame, and what its instruction keeps above them.
func (m *marker) markRegisters(slots []Value, fn *function, position int32) {
	for _, life := range fn.prototype.Lifetimes {
		if life.Start <= position && position < life.End && int(life.Register) < len(slots) {
			m.mark(slots[life.Register])
		}
	}
	m.markAll(slots[min(int(fn.frameSize), len(slots)):])
}
