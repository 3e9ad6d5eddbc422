package machine

import (
	"strings"
	"unsafe"
)

// A marker finds what a program can still reach, and adds up its size. It frees nothing.
type marker struct {
	state      *State
	honourWeak bool
	bytes      int64
	remains    int64 // of bytes: objects that wait for their finalizers, and cleared entries
	pending    []Value
	seen       map[unsafe.Pointer]bool // natives and bulky strings, which have no header
	recent     [256]uintptr            // other strings, which are counted again once they have dropped out

	weakValues []*Table
	weakKeys   []*Table
	littered   []*Table                   // dictionaries with dead entries
	ephemerons []*Table                   // that may have a value whose key is not yet marked
	waiting    map[unsafe.Pointer][]Value // by a key that is still unmarked: the values that it would keep alive
}

const longestKeptStack = 1 << 14

func (s *State) newMarker(honourWeak bool) *marker {
	s.epoch = s.epoch%255 + 1
	m := &marker{state: s, honourWeak: honourWeak, seen: map[unsafe.Pointer]bool{}, bytes: s.shapeBytes, pending: s.markStack}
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

// finish also lets Go free the unreachable keys of dead entries. No traversal can be standing on one.
func (m *marker) finish() {
	for _, table := range append(m.littered, m.weakKeys...) {
		for entry, key := range table.shape.keys {
			if table.slot(uint32(entry)).IsNil() && (m.isDead(key) || key.isBulky() && !m.seen[key.pointer]) {
				table.shape.forget(uint32(entry))
			}
		}
	}
	for i, joined := range m.state.joined {
		if !m.seen[joined.pointer] {
			m.state.joined[i] = Value{}
		}
	}
	m.state.current.fuel -= m.bytes / bytesPerStep / 8
	m.state.reclaimAt -= m.state.used - m.bytes
	m.state.used = m.bytes
	m.state.plan(min(m.remains, m.bytes))
	if cap(m.pending) <= longestKeptStack {
		m.state.markStack = m.pending
		clear(m.pending[:cap(m.pending)])
	}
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
		return !m.seen[v.pointer]
	}
	return false
}

// count adds the size of a block if it is new, and reports whether it is.
func (m *marker) count(v Value, size int) bool {
	if m.seen[v.pointer] {
		return false
	}
	m.seen[v.pointer] = true
	m.bytes += int64(size)
	return true
}

func (m *marker) markString(v Value) {
	if v.isBulky() {
		whole, _ := v.whole()
		m.count(whole, textSize(whole.stringLength()))
		m.count(v, partSize)
	} else if recent := &m.recent[uint64(uintptr(v.pointer))*hashMultiplier>>56]; *recent != uintptr(v.pointer) {
		*recent = uintptr(v.pointer)
		m.bytes += int64(textSize(v.stringLength()))
	}
}

func (m *marker) mark(v Value) {
	switch v.tag() {
	case immediateTag:
	case stringTag:
		m.markString(v)
	case cellTag: // in a register, and so in no cycle of cells
		if content := *v.cell(); content.tag() != cellTag {
			m.mark(content)
		}
	case nativeTag:
		if native := v.native(); native.Upvalues != nil && m.count(v, int(unsafe.Sizeof(*native))+native.Weight) {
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
	if table != nil && table.epoch != m.state.epoch {
		m.mark(table.Value())
	}
}

// drain marks all that the pending objects reach. Ephemerons wait until the rest is done, when most keys' fate is known.
func (m *marker) drain() {
	for m.scanPending(); len(m.ephemerons) > 0; m.scanPending() {
		m.scanEphemerons(m.ephemerons[0])
		m.ephemerons = m.ephemerons[1:]
	}
}

func (m *marker) scanPending() {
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
	m.bytes += table.size()
	isDictionary := table.shape.shared == nil
	if isDictionary || table.shape.epoch != m.state.epoch {
		table.shape.epoch = m.state.epoch
		m.bytes += table.shape.size()
	}
	var weakKeys, weakValues bool
	if m.markTable(table.metatable); table.metatable.has(EventMode) && m.honourWeak {
		if mode := table.metatable.event(EventMode); mode.IsString() {
			weakKeys, weakValues = strings.Contains(mode.Str(), "k"), strings.Contains(mode.Str(), "v")
		}
	}
	switch {
	case weakKeys || weakValues:
		m.scanWeakTable(table, weakKeys, weakValues)
	case isDictionary:
		littered := false
		for entry, value := range table.values() {
			if value.IsNil() {
				littered = true
			} else {
				m.mark(table.shape.keys[entry])
			}
		}
		if littered {
			m.littered = append(m.littered, table)
		}
		fallthrough
	default:
		m.markAll(table.List())
		m.markAll(table.values())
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
