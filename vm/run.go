package vm

import (
	"context"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/vm/internal/machine"
)

// Chunk is compiled source code. It is immutable, so states in different goroutines can share it.
type Chunk struct{ program *machine.Program }

// Compile compiles the content of a source file. Messages and tracebacks show the name.
//
// It belongs to no state, so no limit applies. Its time and memory grow in step with the source.
func Compile(name, source string) (*Chunk, error) {
	code, err := frontend.StripFileHeader([]byte(source))
	if err != nil {
		return nil, &Error{Message: name + ": " + err.Error()}
	}
	program, err := machine.Compile("@"+name, code)
	if err != nil {
		return nil, &Error{Message: err.Error()}
	}
	return &Chunk{program}, nil
}

// Run compiles and calls source code, within the limits. It gets the arguments as "...".
func (s *State) Run(ctx context.Context, source string, args ...any) ([]Value, error) {
	return s.call(ctx, args, func(t *machine.Thread) machine.Value {
		function, err := t.Load(source, []byte(source), "t", t.Globals().Value())
		if err != nil {
			t.Raise(t.String(err.Error()))
		}
		return function
	})
}

// Call calls a [*Chunk], or a [Value] that is a function or has a __call
// metamethod. The arguments are converted as [State.ValueOf] does.
//
// A failure is an [*Error], after which the state can be used again. A Go function
// that Lua has called may call back in; that shares the instructions that are left.
func (s *State) Call(ctx context.Context, function Callable, args ...any) ([]Value, error) {
	return s.call(ctx, args, func(t *machine.Thread) machine.Value { return function.in(s, t) })
}

// Callable is a [*Chunk] or a [Value].
type Callable interface {
	in(s *State, t *machine.Thread) machine.Value
}

func (c *Chunk) in(_ *State, t *machine.Thread) machine.Value {
	if c == nil {
		return machine.Value{}
	}
	return t.Instantiate(c.program, t.Globals().Value())
}

func (v Value) in(s *State, t *machine.Thread) machine.Value {
	if v.state != nil && v.state != s {
		t.Errorf("the %s belongs to another state", v.Type())
	}
	return v.raw
}

func (s *State) call(ctx context.Context, args []any, callee func(*machine.Thread) machine.Value) (results []Value, err error) {
	if s.closed {
		return nil, ErrClosed
	}
	if ctx.Err() != nil {
		return nil, stoppedError(context.Cause(ctx))
	}
	defer s.leave(s.enter(ctx))
	err = s.protect(func(t *machine.Thread) {
		below := t.ArgCount()
		t.Push(callee(t))
		needRoom(t, len(args))
		for _, arg := range args {
			t.Push(s.encode(t, arg))
		}
		t.Call(len(args), machine.AllResults)
		results = s.appendWrapped(nil, t.Args()[below:])
	})
	return results, err
}

func needRoom(t *machine.Thread, count int) {
	if !t.HasRoom(count) {
		t.Errorf("stack overflow (too many values)")
	}
}

// visit is what ends with one call into a state.
type visit struct {
	outer     context.Context // nil unless Lua code is already running
	stop      func() bool     // nil if the context never ends
	cancelled chan struct{}
}

// enter puts the state under a context and, unless Lua code is already running, renews its instructions.
func (s *State) enter(ctx context.Context) visit {
	v := visit{outer: s.ctx}
	if s.ctx = ctx; v.outer == nil {
		s.machine.SetInstructionLimit(s.maxInstructions)
	}
	if done := ctx.Done(); done != nil && (v.outer == nil || done != v.outer.Done()) {
		cancelled := make(chan struct{})
		v.cancelled, v.stop = cancelled, context.AfterFunc(ctx, func() {
			s.machine.Cancel(context.Cause(ctx))
			close(cancelled)
		})
	}
	return v
}

func (s *State) leave(v visit) {
	if v.stop != nil && !v.stop() {
		<-v.cancelled // or it might strike the next call
	}
	if s.ctx = v.outer; s.ctx == nil {
		s.machine.Cancel(nil)
		s.machine.SetInstructionLimit(0)
		s.stopped, s.raised = nil, goError{}
	}
}

// protect runs body, and returns the Lua error or the limit that ends it.
func (s *State) protect(body func(*machine.Thread)) error {
	if s.closed {
		return ErrClosed
	}
	if s.stopped != nil {
		return stoppedError(s.stopped)
	}
	return s.report(s.machine.Protect(body))
}
