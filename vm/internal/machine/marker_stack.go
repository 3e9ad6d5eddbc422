package machine

// scanThread marks the registers that each Lua frame still needs, so that a dead temporary keeps nothing alive.
func (m *marker) scanThread(t *Thread) {
	if m.honourWeak && !t.overflowed {
		t.shrink()
	}
	m.bytes += int64(t.size())
	m.mark(t.failure)
	m.mark(t.Hook().Function)
	for _, variable := range t.closing {
		m.mark(variable.value)
	}
	end := t.freeSlot()
	if m.honourWeak || t != m.state.current {
		t.dropLeftovers()
	} else {
		t.hasLeftovers = true // a recount can come while a call is being laid out there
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

// dropLeftovers lets Go free what returned functions left above the top frame.
func (t *Thread) dropLeftovers() {
	clear(t.stack[t.freeSlot():])
	t.hasLeftovers = false
}

// markRegisters marks the live registers of a frame, and what its instruction keeps above them.
func (m *marker) markRegisters(slots []Value, fn *function, position int32) {
	for _, life := range fn.prototype.Lifetimes {
		if life.Covers(position) && int(life.Register) < len(slots) {
			m.mark(slots[life.Register])
		}
	}
	m.markAll(slots[min(int(fn.frameSize), len(slots)):])
}
