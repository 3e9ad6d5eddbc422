package stdlib

import "github.com/neap-lua/neap/vm/internal/machine"

// OpenCoroutine returns the coroutine library.
func OpenCoroutine(t *machine.Thread) *machine.Table {
	return newLibrary(t, []machine.Native{
		{Name: "create", Call: func(t *machine.Thread) int { return result(t, newCoroutine(t).Value()) }},
		{Name: "resume", Call: coroutineResume},
		{Name: "running", Call: func(t *machine.Thread) int { return t.Return(t.Value(), machine.Bool(t.IsMain())) }},
		{Name: "status", Call: statusReporter()},
		{Name: "wrap", Call: coroutineWrap},
		{Name: "yield", Call: func(t *machine.Thread) int { return t.Yield(t.ArgCount()) }},
		{Name: "isyieldable", Call: coroutineIsyieldable},
		{Name: "close", Call: coroutineClose},
	})
}

func newCoroutine(t *machine.Thread) *machine.Thread {
	t.CheckFunction(1)
	return t.NewCoroutine(t.Arg(1))
}

func checkCoroutine(t *machine.Thread) *machine.Thread {
	co := t.Arg(1).Thread()
	if co == nil {
		t.TypeError(1, "thread")
	}
	return co
}

// coroutineResume leaves the status where the coroutine was, just below the results.
func coroutineResume(t *machine.Thread) int {
	count, ok := t.Resume(checkCoroutine(t), t.ArgCount()-1)
	t.SetArg(1, machine.Bool(ok))
	if !ok {
		return 2
	}
	return 1 + count
}

func statusReporter() machine.Func {
	var names [machine.StatusDead + 1]machine.Value
	for status := range names {
		names[status] = machine.Text(machine.Status(status).String())
	}
	return func(t *machine.Thread) int { return result(t, names[checkCoroutine(t).Status()]) }
}

func coroutineWrap(t *machine.Thread) int {
	co := newCoroutine(t)
	resume := func(t *machine.Thread) int {
		count, ok := t.Resume(co, t.ArgCount())
		if ok {
			return count
		}
		problem := t.Arg(t.ArgCount())
		if co.Status() == machine.StatusDead {
			if last, closed := t.CloseCoroutine(co); !closed {
				problem = last
			}
		}
		return throw(t, problem, 1)
	}
	return result(t, NewClosure(t, resume, 0, co.Value()))
}

func coroutineIsyieldable(t *machine.Thread) int {
	if t.ArgCount() == 0 {
		return result(t, machine.Bool(t.IsYieldable()))
	}
	return result(t, machine.Bool(checkCoroutine(t).IsYieldable()))
}

func coroutineClose(t *machine.Thread) int {
	co := checkCoroutine(t)
	if status := co.Status(); status == machine.StatusRunning || status == machine.StatusNormal {
		t.Errorf("cannot close a %s coroutine", status)
	}
	if problem, closed := t.CloseCoroutine(co); !closed {
		return t.Return(machine.Bool(false), problem)
	}
	return result(t, machine.Bool(true))
}
