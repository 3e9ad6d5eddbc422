package vm

import (
	"errors"
	"strings"

	"github.com/neap-lua/neap/vm/internal/machine"
	"github.com/neap-lua/neap/vm/internal/stdlib"
)

// The limits, for [errors.Is].
var (
	ErrMemoryLimit      = machine.ErrMemoryLimit
	ErrInstructionLimit = machine.ErrInstructionLimit
)

// ErrClosed is returned for any use of a state after [State.Close].
var ErrClosed = errors.New("vm: the state is closed")

var (
	errCloseInCall   = errors.New("vm: a state cannot be closed while it runs")
	errNegativeLimit = errors.New("vm: a limit is negative")
)

// ExitError says that a script called os.exit with Code. That ends the call, never the process.
type ExitError = stdlib.ExitError

// Error is a failure of Lua code, or the reason why it was stopped.
type Error struct {
	Message   string
	Value     Value  // what was raised, which need not be a string
	Traceback string // where, as debug.traceback shows it; empty if no code ran

	cause error
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the Go error behind the failure, if any: a limit, the cause of the
// context's end, an [*ExitError], or what a Go function returned.
func (e *Error) Unwrap() error { return e.cause }

func stoppedError(cause error) *Error { return &Error{Message: cause.Error(), cause: cause} }

// goError is the latest error that a Go function returned, and the Lua value that stands for it.
type goError struct {
	err   error
	value machine.Value
}

// hostLevel ends the machine's tracebacks, and is the call from Go itself.
const hostLevel = "\n\t[C]: in ?"

func (s *State) report(failure *machine.Error) error {
	if failure == nil {
		return nil
	}
	e := &Error{Message: failure.Error(), Value: s.wrap(failure.Value), Traceback: strings.TrimSuffix(failure.Traceback, hostLevel), cause: failure.Cause}
	switch {
	case e.cause != nil && s.ctx != nil:
		s.stopped = e.cause
	case e.cause == nil && failure.Value.RawEqual(s.raised.value):
		e.cause = s.raised.err
	}
	return e
}

// throw raises the error of a Go function. One that came from Lua goes on as the value that it was.
func (s *State) throw(t *machine.Thread, err error) int {
	//nolint:errorlint // a wrapped error has a message of its own
	if original, ok := err.(*Error); ok && !original.Value.IsNil() && (original.Value.state == nil || original.Value.state == s) {
		s.raised = goError{original.cause, original.Value.raw}
	} else {
		s.raised = goError{err, t.String(t.Where(1) + err.Error())}
	}
	return t.Throw(s.raised.value)
}
