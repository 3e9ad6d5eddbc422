package machine

import "slices"

// Finalizing reports whether a finalizer is running.
func (s *State) Finalizing() bool { return s.finalizing }

// Collect clears the weak entries of what the program cannot reach, and runs its
// finalizers. Inside a finalizer it does nothing, and reports false.
func (t *Thread) Collect() bool {
	s := t.state
	if s.finalizing {
		return false
	}
	m := s.newMarker(true)
	// An object that is being finalized has left weak values, but is still a weak key.
	m.clearValues()
	s.scheduleFinalizers(m.isDead)
	reachable := m.bytes
	m.markAll(s.doomed)
	m.drain()
	m.remains += m.bytes - reachable
	m.clearValues()
	m.clearKeys()
	m.finish()
	t.runFinalizers()
	return true
}

// markedPerStep is how much marking one CollectStep pays for.
const markedPerStep = 1 << 20

// CollectStep acts as if some kilobytes had been allocated, and reports whether that
// led to a collection. A size of 0 pays for a part of one, which is all of it in a small state.
func (t *Thread) CollectStep(kilobytes int) bool {
	s := t.state
	if kilobytes <= 0 {
		s.stepsLeft--
	}
	s.threshold -= min(int64(kilobytes), s.threshold) << 10
	return (s.stepsLeft < 0 || s.used > s.threshold) && t.Collect()
}

func (m *marker) clearValues() {
	for _, table := range m.weakValues {
		for _, values := range [][]Value{table.List(), table.values()} {
			for i, value := range values {
				if m.isDead(value) {
					values[i] = Value{}
				}
			}
		}
		table.trimList()
		m.remains += table.emptyRoom()
		for entry, key := range table.shape.keys {
			if key.IsString() && !table.slot(uint32(entry)).IsNil() {
				m.mark(key)
			}
		}
		m.littered = append(m.littered, table)
	}
	m.weakValues = nil
}

func (m *marker) clearKeys() {
	for _, table := range m.weakKeys {
		for entry, key := range table.shape.keys {
			if m.isDead(key) {
				*table.slot(uint32(entry)) = Value{}
			}
		}
		m.remains += table.emptyRoom()
	}
}

// emptyRoom returns the bytes that a table spends on items and entries that it does not have.
func (t *Table) emptyRoom() int64 {
	items, entries := int64(t.listRoom), int64(t.slotRoom)
	for _, item := range t.List() {
		if !item.IsNil() {
			items--
		}
	}
	for _, value := range t.values() {
		if !value.IsNil() {
			entries--
		}
	}
	return items*valueSize + entries*int64(valueSize+entrySize)
}

func (s *State) scheduleFinalizers(isDoomed func(Value) bool) {
	var doomed []Value
	s.finalizable = slices.DeleteFunc(s.finalizable, func(object Value) bool {
		if !isDoomed(object) {
			return false
		}
		doomed = append(doomed, object)
		return true
	})
	s.doomed = append(doomed, s.doomed...)
}

func (t *Thread) runFinalizers() {
	s := t.state
	s.finalizing = true
	for last := len(s.doomed) - 1; last >= 0; last-- {
		object := s.doomed[last]
		s.doomed[last], s.doomed = Value{}, s.doomed[:last]
		object.header().flags &^= finalizable
		if handler := t.Metamethod(object, EventGC); !handler.IsNil() {
			t.finalize(handler, object)
		}
	}
	s.finalizing = false
}

func (t *Thread) finalize(handler, object Value) {
	t.stepAside()
	t.frame().event = EventGC
	t.Return(handler, object)
	if failure := t.ProtectedCall(1, 0, Value{}); failure != nil {
		message := "error object is not a string"
		if failure.Value.IsString() {
			message = failure.Value.Str()
		}
		t.state.Warn("error in __gc (" + message + ")")
	}
	t.leave(t.top, 0)
}
