package machine

// Status is what coroutine.status says of a thread.
type Status uint8

// The statuses.
const (
	StatusSuspended Status = iota
	StatusRunning
	StatusNormal
	StatusDead
)

func (s Status) String() string { return [...]string{"suspended", "running", "normal", "dead"}[s] }

// Status returns the thread's status.
func (t *Thread) Status() Status { return t.status }

// IsMain reports whether the thread is its state's main one.
func (t *Thread) IsMain() bool { return t == t.state.main }

// IsYieldable reports whether Yield would succeed.
func (t *Thread) IsYieldable() bool { return t.nested == 0 && !t.IsMain() }

// NewCoroutine returns a suspended thread that is to run a function.
func (t *Thread) NewCoroutine(function Value) *Thread {
	co := t.state.newThread()
	co.hook = t.hook
	co.Push(function)
	return co
}

// Yield suspends the thread with some values from the top of its stack. A library
// function returns it at once, and then returns what the thread is resumed with.
func (t *Thread) Yield(count int) int {
	if t.IsMain() {
		t.fail("attempt to yield from outside a coroutine")
	} else if t.nested > 0 {
		t.fail("attempt to yield across a C-call boundary")
	}
	t.frame().flags |= yielded
	t.passed = int32(count)
	return unfinished
}

// Resume runs a coroutine with some values from the top of the stack. It replaces
// them by what the coroutine yields or returns, or else by one error.
func (t *Thread) Resume(co *Thread, args int) (results int, ok bool) {
	problem := ""
	switch {
	case co.status == StatusDead:
		problem = "cannot resume dead coroutine"
	case co.status != StatusSuspended:
		problem = "cannot resume non-suspended coroutine"
	case t.state.nesting+1 >= maxNesting:
		problem = "C stack overflow"
	case !co.HasRoom(args):
		problem = "too many arguments to resume"
	}
	if problem != "" {
		t.top -= int32(args)
		return t.Return(Text(problem)), false
	}
	t.pass(co, int32(args))
	t.switchTo(co)
	for started := false; !co.proceed(t, int32(args), started); {
		started = true
	}
	count := co.passed
	if co.failed {
		return t.Return(co.failure), false
	} else if co.depth() == 0 {
		count = co.top - 1
	}
	if !t.HasRoom(int(count)) {
		co.top -= count
		return t.Return(Text("too many results to resume")), false
	}
	co.pass(t, count)
	return int(count), true
}

// pass moves values to the top of another stack, which has room for them.
func (t *Thread) pass(to *Thread, count int32) {
	t.top -= count
	for i := range count {
		*to.slot(to.top + i) = *t.slot(t.top + i)
	}
	to.top += count
}

func (t *Thread) switchTo(co *Thread) {
	t.status, co.status = StatusNormal, StatusRunning
	co.fuel, t.state.current = t.fuel, co
	t.state.nesting++
}

func (t *Thread) switchBack(from *Thread, nesting int, status Status) {
	t.status, from.status = StatusRunning, status
	t.fuel, t.state.current, t.state.nesting = from.fuel, t, nesting
}

// proceed runs a coroutine until it stops, and switches back to its resumer. It
// reports false instead if a pcall in the coroutine has caught an error.
func (t *Thread) proceed(resumer *Thread, args int32, started bool) (stopped bool) {
	s := t.state
	nesting := s.nesting
	defer func() {
		if stopped {
			return
		}
		t.floor, t.nested, s.nesting = 0, 0, nesting
		if s.failure == nil || s.failure.Cause != nil {
			t.closing = nil
			resumer.switchBack(t, nesting-1, StatusDead)
			return
		}
		_ = recover() // the panic carries s.failure
		if stopped = t.catcher == 0; stopped {
			t.failure, t.failed = s.failure.Value, true
			resumer.switchBack(t, nesting-1, StatusDead)
		} else {
			t.unwind(s.failure.Value)
		}
		s.failure = nil
	}()
	switch {
	case started:
	case t.depth() == 0:
		t.askForCall(int(args), AllResults)
	default:
		t.leave(t.top-args, args)
	}
	t.drive(0, true)
	if t.depth() == 0 {
		resumer.switchBack(t, nesting-1, StatusDead)
	} else {
		resumer.switchBack(t, nesting-1, StatusSuspended)
	}
	return true
}

// CloseCoroutine closes the variables of a suspended or dead coroutine and drops
// its frames. It returns the error that had ended it, or that closing raised.
func (t *Thread) CloseCoroutine(co *Thread) (failure Value, ok bool) {
	failure, failed := co.failure, co.failed
	co.failure, co.failed, co.status = Value{}, false, StatusDead
	co.setDepth(0)
	co.top, co.catcher = 1, 0
	co.leaveHeadroom()
	if len(co.closing) == 0 {
		return failure, !failed
	}
	closer := &Native{hidden: true, Upvalues: []Value{failure}, Call: func(co *Thread) int {
		var raised bool
		failure, raised = co.closeAll(&co.closing, failure)
		failed = failed || raised
		return 0
	}}
	co.status = StatusSuspended
	co.Push(closer.Value())
	if _, ok := t.Resume(co, 0); !ok {
		co.failed, co.status = false, StatusDead
		return t.Pop(), false
	}
	return failure, !failed
}
