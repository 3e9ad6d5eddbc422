package machine

import (
	"errors"
	"fmt"
)

// Pcall and Xpcall are Lua's functions of those names.
var (
	Pcall  = &Native{Name: "pcall", Call: pcall, Continue: finishProtected}
	Xpcall = &Native{Name: "xpcall", Continue: finishProtected, Call: func(t *Thread) int {
		t.CheckFunction(2)
		return xpcall(t)
	}}
)

// errRaised is what a panic carries. The Lua error itself is in State.failure.
var errRaised = errors.New("machine: a Lua error was raised outside State.Protect")

func pcall(t *Thread) int {
	t.CheckAny(1)
	return t.protect(t.ArgCount() - 1)
}

// xpcall keeps its handler, which may be nil, in its first slot.
func xpcall(t *Thread) int {
	f, args := t.frame(), t.Args()
	args[0], args[1] = args[1], args[0]
	f.flags |= hasHandler
	return t.protect(len(args) - 2)
}

func (t *Thread) protect(args int) int {
	t.need(t.top + 4) // for the error, and a call of __close
	f := t.frame()
	f.pc = t.frames[t.catcher].pc + 1
	f.extra, t.catcher = t.catcher, t.depth()
	return t.askForCall(args, AllResults)
}

// finishProtected continues a pcall after its callee, or a __close that it ran, is done.
func finishProtected(t *Thread) int {
	f := t.frame()
	status := f.base - 1
	if f.flags&(hasHandler|unwound) != 0 {
		status++
	}
	if last := len(t.closing) - 1; last >= 0 && t.closing[last].depth > t.depth() {
		value := t.popClosing()
		t.Return(t.Metamethod(value, EventClose), value, t.stack[status+1])
		return t.askForCall(2, 0)
	}
	t.catcher = f.extra
	t.stack[status] = Bool(f.flags&unwound == 0)
	return int(t.top - status)
}

// unwind drops the frames above the innermost pcall, and gives it an error.
func (t *Thread) unwind(failure Value) {
	t.setDepth(t.catcher)
	f := t.frame()
	f.flags = f.flags&^wantsCall | unwound
	t.stack[f.base+1], t.top = failure, f.base+2
	t.leaveHeadroom()
}

// ProtectedCall is Call, and returns the error that it ends in after a handler, if
// that is not nil, has seen it. Aborts pass through.
func (t *Thread) ProtectedCall(args, results int, handler Value) *Error {
	slot := t.top - int32(args) - 1
	t.need(t.top + 2)
	copy(t.stack[slot+3:], t.stack[slot+1:t.top])
	t.stack[slot], t.stack[slot+1], t.stack[slot+2] = t.state.guard.Value(), t.stack[slot], handler
	t.top += 2
	t.Call(args+2, AllResults)
	if !t.stack[slot].Truthy() {
		failure := t.Pop()
		t.Pop()
		return &Error{Value: failure}
	}
	copy(t.stack[slot:], t.stack[slot+1:t.top])
	if t.Pop(); results != AllResults {
		t.SetTop(int(slot-t.frame().base) + results)
	}
	return nil
}

// handle passes an error through the innermost xpcall's message handler.
func (t *Thread) handle(failure Value) Value {
	catcher := &t.frames[t.catcher]
	if catcher.flags&hasHandler == 0 || t.stack[catcher.base].IsNil() {
		return failure
	}
	handler := t.stack[catcher.base]
	t.stepAside()
	return t.Call1(handler, failure)
}

func (t *Thread) panicWith(failure *Error) {
	t.state.failure = failure
	panic(errRaised)
}

// Raise raises an error. It does not return.
func (t *Thread) Raise(failure Value) { t.panicWith(&Error{Value: t.handle(failure)}) }

// Throw is a faster Raise, whose result a library function returns at once.
func (t *Thread) Throw(failure Value) int {
	if t.catcher <= t.floor {
		t.Raise(failure)
	}
	t.unwind(t.handle(failure))
	return unfinished
}

// Abort ends the program with an error that only State.Protect catches.
func (t *Thread) Abort(cause error) { t.panicWith(&Error{Value: Text(cause.Error()), Cause: cause}) }

// Errorf raises a message that starts with the position of the library function's caller.
func (t *Thread) Errorf(format string, args ...any) {
	t.Raise(t.String(t.Where(1) + fmt.Sprintf(format, args...)))
}

// fail raises an error of the language itself, which has a position if Lua code is running.
func (t *Thread) fail(message string) {
	if t.frame().flags&nativeFrame == 0 {
		message = t.Where(0) + message
	}
	t.Raise(Text(message))
}

func (t *Thread) failInHandler() { t.panicWith(&Error{Value: Text("error in error handling")}) }
