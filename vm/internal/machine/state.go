package machine

import (
	"io"
	"math"
)

// State is one Lua universe. Only Interrupt and Cancel may be called while another goroutine runs it.
type State struct {
	Stdout, Stderr   io.Writer
	Warnings         bool
	CollectorStopped bool

	main, current             *Thread
	globals, registry, loaded *Table
	metatables                [kindCount]*Table
	stringProxy               Table // an empty table with the strings' metatable, which the loop indexes in their place

	guard     *Native // the hidden xpcall behind ProtectedCall
	nesting   int     // of Go calls into the loop
	failure   *Error  // set while a panic carries it
	abandoned []pendingClose
	closing   bool
	body      func(*Thread) // on its way from Protect to bodyRunner
	traceback string        // on its way back

	memory
	limits

	emptyShape             *shape
	shapes, computedShapes int
	shapeBytes             int64
	branched               []*transitions // of the shared shapes that have a successor
	constants              map[string]Value
	scratch                []byte
	joined                 [4]Value // see join.go
	lastSite               uint16
	slimText               [maxSlim]byte
	sites                  [siteCount]site
	recent                 [1 << recentBits]Value
}

// Error is an error that reached Go code.
type Error struct {
	Value     Value
	Cause     error  // set if the program was aborted, and so could not catch it
	Traceback string // set by Protect
}

func (e *Error) Error() string {
	if e.Cause != nil {
		return e.Cause.Error()
	}
	if text, isText := e.Value.ToText(); isText {
		return text
	}
	return "(error object is a " + e.Value.TypeName() + " value)"
}

// NewState returns a state with no libraries, whose output is discarded.
func NewState() *State {
	s := &State{Stdout: io.Discard, Stderr: io.Discard, constants: map[string]Value{}}
	s.guard = &Native{Call: xpcall, Continue: finishProtected, hidden: true}
	s.budget, s.memoryLimit = math.MaxInt64, math.MaxInt64
	s.plan(0)
	s.resetShapes()
	s.stringProxy.shape = s.emptyShape
	s.main = s.newThread()
	s.current, s.main.status = s.main, StatusRunning
	s.globals, s.registry, s.loaded = s.main.NewTable(0, 0), s.main.NewTable(0, 0), s.main.NewTable(0, 0)
	s.globals.shape = s.emptyShape.dictionary(maxSharedKeys)
	s.registry.SetInt(1, s.main.Value())
	s.registry.SetInt(2, s.globals.Value())
	s.registry.SetField("_LOADED", s.loaded.Value())
	return s
}

// Warn reports a warning, if warnings are on.
func (s *State) Warn(text string) {
	if s.Warnings {
		_, _ = io.WriteString(s.Stderr, "Lua warning: "+text+"\n") // there is nowhere to report a failure
	}
}

// Protect runs Go code as a library function of the running thread, and returns
// the error that ends it, aborts included. The state stays usable.
func (s *State) Protect(body func(*Thread)) (failure *Error) {
	t := s.current
	saved := t.checkpoint()
	defer func() {
		if s.failure != nil {
			_ = recover() // the panic carries s.failure
			failure, s.failure = s.failure, nil
		}
		t.restore(saved)
	}()
	s.body, s.traceback = body, ""
	t.stepAside()
	t.Push(bodyRunner.Value())
	if failure = t.ProtectedCall(0, 0, tracer.Value()); failure != nil {
		failure.Traceback, s.traceback = s.traceback, ""
	}
	return failure
}

// The function that Protect calls, and its message handler.
var (
	bodyRunner = &Native{Call: func(t *Thread) int {
		body := t.state.body
		t.state.body = nil
		body(t)
		return 0
	}}
	tracer = &Native{hidden: true, Call: func(t *Thread) int {
		t.state.traceback = t.Traceback(t, "", 0)
		return 1
	}}
)

// Close closes the variables that an abort left open, and runs every finalizer.
func (s *State) Close() *Error {
	return s.Protect(func(t *Thread) {
		t.frame().flags |= hidden
		t.closeAll(&s.abandoned, Value{})
		s.closing = true
		s.scheduleFinalizers(func(Value) bool { return true })
		s.finalizing = false
		t.runFinalizers()
	})
}

// State returns the thread's state.
func (t *Thread) State() *State { return t.state }

// Globals returns the global table.
func (t *Thread) Globals() *Table { return t.state.globals }

// Registry returns the table in which Go code keeps values alive.
func (t *Thread) Registry() *Table { return t.state.registry }

// Loaded returns the table of loaded modules.
func (t *Thread) Loaded() *Table { return t.state.loaded }
