package machine

import "unsafe"

// This file finds the weak tables, and marks what they hold strongly.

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
	if !weakValues {
		m.ephemerons = append(m.ephemerons, table)
		return
	}
	for entry, value := range table.values() {
		if key := table.shape.keys[entry]; !value.IsNil() && !key.IsString() { // those count once their entries have survived
			markUnlessWeak(key, weakKeys)
		}
		markUnlessWeak(value, true)
	}
}

func (m *marker) scanEphemerons(table *Table) {
	for entry, value := range table.values() {
		switch key := table.shape.keys[entry]; {
		case value.IsNil():
		case !m.isDead(key):
			m.mark(key)
			m.mark(value)
		case value.tag() != immediateTag && (value.IsString() || m.isDead(value)):
			if m.waiting == nil {
				m.waiting = map[unsafe.Pointer][]Value{}
			}
			m.waiting[key.pointer] = append(m.waiting[key.pointer], value)
		}
	}
}
