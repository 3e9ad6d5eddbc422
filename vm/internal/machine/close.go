package machine

// This file handles to-be-closed variables. Those that an error passes are closed by their pcall.

func (t *Thread) markClose(value Value) {
	if t.Metamethod(value, EventClose).IsNil() {
		t.fail("variable '" + t.operandName(0).Text + "' got a non-closable value")
	}
	t.closing = append(t.closing, pendingClose{value, t.depth()})
}

func (t *Thread) popClosing() Value {
	last := len(t.closing) - 1
	value := t.closing[last].value
	t.closing[last].value, t.closing = Value{}, t.closing[:last]
	return value
}

// closeLatest closes a variable at the end of its scope.
func (t *Thread) closeLatest(underPack bool) {
	slot, how := t.freeSlot(), protocol{after: restorePack, flags: metamethod, event: EventClose}
	if underPack {
		slot = max(slot, t.top)
	}
	t.need(slot + 2)
	value := t.popClosing()
	t.stack[slot], t.stack[slot+1], t.stack[slot+2] = t.Metamethod(value, EventClose), value, Value{}
	t.call(slot, 3, t.top, how)
}

// closeAll closes variables whose frames are gone, and returns the last error, if one is raised.
func (t *Thread) closeAll(variables *[]pendingClose, failure Value) (_ Value, raised bool) {
	pending := *variables
	*variables = nil
	for _, variable := range pending {
		t.Push(variable.value) // keeps it alive
	}
	for range pending {
		value := t.Pop()
		t.Return(t.Metamethod(value, EventClose), value, failure)
		if err := t.ProtectedCall(2, 0, Value{}); err != nil {
			failure, raised = err.Value, true
		}
	}
	return failure, raised
}
