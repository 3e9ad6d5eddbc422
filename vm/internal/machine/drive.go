package machine

// This file is how Go code runs Lua code, and how native frames go on after a call.

// drive runs the thread until only the frames up to floor are left, or it yields.
// Unless it is guarded by a recover, it stops at the first pcall and reports false.
func (t *Thread) drive(floor int32, guarded bool) bool {
	for {
		switch f := t.frame(); {
		case f.flags&nativeFrame == 0:
			t.interpret()
		case f.flags&wantsCall != 0:
			if t.catcher > floor && !guarded {
				return false
			}
			// PUC Lua's limit on nesting holds for pcall too: programs count on it to end a runaway soon.
			if f.flags &^= wantsCall; f.pc >= maxNesting && t.catcher == t.depth() && f.flags&unwound == 0 {
				t.checkNesting(int(f.pc))
			}
			slot := t.top - t.passed
			t.call(slot, t.passed, slot, protocol{wanted: uint8(t.asked), after: resumeGo})
		case t.depth() == floor || f.flags&yielded != 0:
			return true
		default:
			if next := t.stack[f.base-1].native().Continue; next != nil {
				t.finishNative(next(t))
			} else {
				t.leave(f.extra, t.top-f.extra)
			}
		}
	}
}

// attempt is drive, and reports false if a pcall above floor has caught an error.
func (t *Thread) attempt(floor int32) (finished bool) {
	s := t.state
	nested, nesting := t.nested, s.nesting
	defer func() {
		if !finished && s.failure != nil && s.failure.Cause == nil && t.catcher > floor {
			_ = recover() // the panic carries s.failure
			t.floor, t.nested, s.nesting = floor, nested, nesting
			t.unwind(s.failure.Value)
			s.failure = nil
		}
	}()
	return t.drive(floor, true)
}

// Call calls the function that lies under some arguments on top of the stack, and
// leaves its results in their place. The callee cannot yield.
func (t *Thread) Call(args, results int) {
	slot, floor, outer, s := t.top-int32(args)-1, t.depth(), t.floor, t.state
	if results > args {
		t.need(slot + int32(results))
	}
	if s.nesting++; s.nesting >= maxNesting {
		t.checkNesting(s.nesting)
	}
	t.floor = floor
	t.nested++
	t.call(slot, int32(args)+1, slot, protocol{wanted: uint8(min(uint(results), allResults)), after: resumeGo})
	for finished := t.drive(floor, false); !finished; {
		finished = t.attempt(floor)
	}
	t.floor = outer
	t.nested--
	s.nesting--
	if results >= allResults {
		t.SetTop(int(slot-t.frame().base) + results)
	}
}

// checkNesting leaves a margin above the limit for message handlers.
func (t *Thread) checkNesting(nesting int) {
	switch {
	case nesting == maxNesting:
		t.fail("C stack overflow")
	case nesting >= maxNesting+maxNesting/10:
		t.failInHandler()
	}
}

// Call1 calls a function and returns its first result.
func (t *Thread) Call1(function Value, args ...Value) Value {
	slot := t.top
	t.need(slot + int32(len(args)))
	*t.slot(slot) = function
	for i, arg := range args {
		*t.slot(slot + 1 + int32(i)) = arg
	}
	t.top += int32(len(args)) + 1
	t.Call(len(args), 1)
	return t.Pop()
}

// CallThen is Call for a callee that may yield, and for fewer than 255 results or
// all. A library function returns it at once, and goes on in its Continue.
func (t *Thread) CallThen(args, results int) int {
	t.need(t.top + int32(results))
	t.frame().extra = t.top - int32(args) - 1
	return t.askForCall(args, results)
}

func (t *Thread) askForCall(args, results int) int {
	t.frame().flags |= wantsCall
	t.passed, t.asked = int32(args)+1, int32(results)
	return unfinished
}
