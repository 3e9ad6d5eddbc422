package vm

import (
	"context"
	"reflect"

	"github.com/neap-lua/neap/vm/internal/machine"
	"github.com/neap-lua/neap/vm/internal/stdlib"
)

// Func is the Go function that Lua calls fastest. It gets the context of the call into the state.
// The slice of arguments is lent for the call, and may be reused for the results.
// An error becomes a Lua error with its text, which pcall can catch. A panic reaches the host.
//
// Any other Go function can be given to Lua too. Its arguments are decoded as
// [Value.Decode] does, and its results converted as [State.ValueOf] does. It may take
// a [context.Context] first, be variadic, and return an error last.
type Func = func(ctx context.Context, args []Value) ([]Value, error)

// maxSpare bounds the slice of arguments that a state keeps for reuse.
const maxSpare = 16

func (s *State) newFunction(t *machine.Thread, function reflect.Value) machine.Value {
	if direct, ok := reflect.TypeAssert[Func](function); ok {
		return stdlib.NewClosure(t, func(t *machine.Thread) int { return s.callDirect(t, direct) }, 0)
	}
	return stdlib.NewClosure(t, func(t *machine.Thread) int { return s.callReflected(t, function) }, 0)
}

// checkStopped ends the script if a limit or its context ended it while a Go function ran, whatever that returned.
func (s *State) checkStopped(t *machine.Thread) {
	if s.stopped != nil {
		t.Abort(s.stopped)
	}
	if s.ctx.Err() != nil {
		t.Abort(context.Cause(s.ctx))
	}
}

func (s *State) callDirect(t *machine.Thread, function Func) int {
	args := s.appendWrapped(s.spare[:0], t.Args())
	s.spare = nil // a nested call makes its own
	results, err := function(s.ctx, args)
	if s.checkStopped(t); err != nil {
		return s.throw(t, err)
	}
	needRoom(t, len(results))
	for _, result := range results {
		t.Push(result.in(s, t))
	}
	if cap(args) <= maxSpare {
		s.spare = args
		clear(args[:cap(args)])
	}
	return len(results)
}

func (s *State) callReflected(t *machine.Thread, function reflect.Value) int {
	results := function.Call(s.decodeArguments(t, function.Type()))
	s.checkStopped(t)
	if last := len(results) - 1; last >= 0 && results[last].Type() == reflect.TypeFor[error]() {
		if err, failed := reflect.TypeAssert[error](results[last]); failed {
			return s.throw(t, err)
		}
		results = results[:last]
	}
	needRoom(t, len(results))
	for _, result := range results {
		t.Push(s.encodeAt(t, result, 0))
	}
	return len(results)
}

func (s *State) decodeArguments(t *machine.Thread, signature reflect.Type) []reflect.Value {
	arguments, fixed := make([]reflect.Value, 0, signature.NumIn()), signature.NumIn()
	if fixed > 0 && signature.In(0) == reflect.TypeFor[context.Context]() {
		arguments = append(arguments, reflect.ValueOf(s.ctx))
	}
	if signature.IsVariadic() {
		fixed--
	}
	d := decoder{state: s, t: t}
	for position := 1; len(arguments) < fixed || (signature.IsVariadic() && position <= t.ArgCount()); position++ {
		parameter := signature.In(min(len(arguments), fixed))
		if len(arguments) >= fixed {
			parameter = parameter.Elem()
		}
		if defined := s.types[parameter]; defined != nil && t.Arg(position).IsNil() {
			t.TypeError(position, defined.name) // a method must not get a nil receiver
		}
		argument := reflect.New(parameter).Elem()
		if err := d.decode(t.Arg(position), argument, 0); err != nil {
			t.ArgError(position, err.Error())
		}
		arguments = append(arguments, argument)
	}
	return arguments
}
