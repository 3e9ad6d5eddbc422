package machine

// call starts the function in a slot on the values that follow it; count includes
// the function. A native function has usually returned when call does.
func (t *Thread) call(slot, count, result int32, how protocol) {
	for ; ; count++ {
		if callee := *t.slot(slot); callee.isClosure() {
			t.enter(callee.closure().function, slot, count, result, how)
			return
		} else if callee.isNative() {
			t.callNative(callee.native(), slot, count, result, how)
			return
		}
		t.insertCallHandler(slot, count, how)
	}
}

func (t *Thread) insertCallHandler(slot, count int32, how protocol) {
	handler := t.Metamethod(t.stack[slot], EventCall)
	if handler.IsNil() {
		t.failToCall(t.stack[slot], how)
	}
	t.Work(int(count))
	t.need(slot + count)
	for i := count; i > 0; i-- {
		*t.slot(slot + i) = *t.slot(slot + i - 1)
	}
	*t.slot(slot) = handler
}

// enter pushes the frame of a Lua function. A variadic one moves above its extra arguments.
func (t *Thread) enter(fn *function, slot, count, result int32, how protocol) {
	extra := max(count-1-fn.params, 0)
	base := slot + 1
	if fn.variadic {
		base += 1 + fn.params + extra
	}
	t.need(base + fn.frameSize)
	for ; count <= fn.params; count++ {
		*t.slot(slot + count) = Value{}
	}
	if fn.variadic {
		t.move(base-1, slot, fn.params+1)
	}
	f := t.pushFrame()
	f.pc, f.base, f.result, f.extra, f.protocol = uintptr(fn.code), base, result, extra, how
	if t.fuel -= fn.cost; t.fuel < 0 {
		t.safepoint()
	}
}

// firstSlot returns where a frame's function was put by its caller.
func (t *Thread) firstSlot(f *frame) int32 {
	if f.flags&nativeFrame == 0 {
		if fn := t.function(f); fn.variadic {
			return f.base - 2 - fn.params - f.extra
		}
	}
	return f.base - 1
}

func (t *Thread) callNative(native *Native, slot, count, result int32, how protocol) {
	if how.flags |= nativeFrame; native.hidden {
		how.flags |= hidden
	}
	f := t.pushFrame()
	f.base, f.result, f.protocol = slot+1, result, how
	t.top = slot + count
	t.finishNative(native.Call(t))
}

func (t *Thread) finishNative(results int) {
	if results != unfinished {
		t.leave(t.top-int32(results), int32(results))
	}
}

// callFromLua is the part of a call instruction that the loop does not do itself.
func (t *Thread) callFromLua(slot, count, result int32, wanted uint8) {
	callee := *t.slot(slot)
	if !callee.isNative() {
		t.call(slot, count, result, protocol{wanted: wanted})
		return
	}
	native := callee.native()
	if native.Quick != nil {
		switch value := native.Quick(t, t.values(slot+1, count-1)); {
		case !value.isSignal():
			*t.slot(result) = value
			t.pad(result, 1, wanted)
			return
		case value.bits == NoResult.bits:
			t.pad(result, 0, wanted)
			return
		}
	}
	if native.First != nil && wanted <= 1 {
		if value := native.First(t, t.values(slot+1, count-1)); !value.isSignal() {
			*t.slot(result) = value
			return
		}
	}
	t.callNative(native, slot, count, result, protocol{wanted: wanted})
}

// pad completes some results with nils, or marks their end.
func (t *Thread) pad(result, count int32, wanted uint8) {
	if wanted == allResults {
		t.top = result + count
		return
	}
	for ; count < int32(wanted); count++ {
		*t.slot(result + count) = Value{}
	}
}

// tailCall is the part of a tail call that the loop does not do itself. As in PUC
// Lua, a native function runs on top of its caller, so that errors have a position.
func (t *Thread) tailCall(slot, count int32) {
	for !t.stack[slot].IsFunction() {
		t.insertCallHandler(slot, count, protocol{})
		count++
	}
	callee := t.stack[slot]
	if callee.isNative() {
		native := callee.native()
		if native.Quick != nil {
			if value := native.Quick(t, t.values(slot+1, count-1)); !value.isSignal() {
				t.stack[slot] = value
				t.leave(slot, 1)
				return
			} else if value.bits == NoResult.bits {
				t.leave(slot, 0)
				return
			}
		}
		t.callNative(native, slot, count, slot, protocol{wanted: allResults, after: returnResults})
		return
	}
	f, fn := t.frame(), callee.closure().function
	first, result, how := t.firstSlot(f), f.result, f.protocol
	t.need(first + 2*(count+fn.params) + fn.frameSize) // nothing may fail once the frame is gone
	t.move(first, slot, count)
	t.popFrame()
	how.flags |= tailCalled
	t.enter(fn, first, count, result, how)
}

// move copies values down the stack, or to slots that they do not overlap. They are too few for copy to pay.
func (t *Thread) move(to, from, count int32) {
	target, source := t.address(to), t.address(from)
	for i := range count {
		*far(target, i) = *far(source, i)
	}
}

// leave pops the top frame, whose results are in some consecutive slots.
func (t *Thread) leave(first, count int32) {
	f := t.frame()
	t.popFrame()
	if f.after > resumeGo {
		t.finishInstruction(f, first, count)
		return
	}
	result := f.result
	if f.wanted != allResults {
		count = min(count, int32(f.wanted))
	}
	t.move(result, first, count)
	t.pad(result, count, f.wanted)
	if f.wanted != allResults {
		t.top = result + int32(f.wanted)
	}
}

// leaveWith is leave for one result.
func (t *Thread) leaveWith(value Value) {
	if f := t.frame(); f.after == resumeGo && f.wanted == 1 {
		*t.slot(f.result), t.top = value, f.result+1
		t.popFrame()
	} else {
		*t.slot(f.base - 1) = value
		t.leave(f.base-1, 1)
	}
}

// finishInstruction gives the results of a frame that was just popped to the instruction that called it.
func (t *Thread) finishInstruction(f *frame, first, count int32) {
	var value Value
	if count > 0 {
		value = t.stack[first]
	}
	switch f.after {
	case resumeConcat:
		t.stack[f.result] = value
		t.concatSlots(f.result + 1)
	case restorePack:
		t.top = f.result
	case returnResults:
		t.leave(first, count)
	default:
		t.decide(value.Truthy(), f.after, f.result)
	}
}

// copyVarargs gives the running function its extra arguments.
func (t *Thread) copyVarargs(to int32, wanted uint8) {
	f := t.frame()
	from, count := f.base-1-f.extra, f.extra
	if wanted == allResults {
		t.need(to + count)
		t.fuel -= int64(count)
	} else {
		count = min(count, int32(wanted))
	}
	t.move(to, from, count)
	t.pad(to, count, wanted)
}
