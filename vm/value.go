package vm

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// Value is a Lua value. The zero Value is nil.
//
// Nil, booleans, numbers and strings can go to any state. Other values belong to
// the state that made them: another state refuses them, and using one counts as
// using its state. No method runs Lua code, so none heeds metamethods.
type Value struct {
	_     [0]func() // Go's == is not Lua's
	raw   machine.Value
	state *State // nil if it belongs to none
}

// Bool returns a Lua boolean.
func Bool(b bool) Value { return Value{raw: machine.Bool(b)} }

// Int returns a Lua integer.
func Int(i int64) Value { return Value{raw: machine.Int(i)} }

// Float returns a Lua float.
func Float(f float64) Value { return Value{raw: machine.Float(f)} }

// String returns a Lua string, which may hold any bytes.
func String(s string) Value { return Value{raw: machine.Text(s)} }

func (s *State) wrap(raw machine.Value) Value {
	if raw.Kind() <= machine.KindString {
		return Value{raw: raw}
	}
	return Value{raw: raw, state: s}
}

func (s *State) appendWrapped(values []Value, raw []machine.Value) []Value {
	values = slices.Grow(values, len(raw))
	for _, value := range raw {
		values = append(values, s.wrap(value))
	}
	return values
}

// Type returns what Lua's type function does.
func (v Value) Type() string { return v.raw.TypeName() }

// IsNil reports whether the value is nil.
func (v Value) IsNil() bool { return v.raw.IsNil() }

// Truthy reports whether the value is neither nil nor false.
func (v Value) Truthy() bool { return v.raw.Truthy() }

// Equal reports what Lua's rawequal does.
func (v Value) Equal(other Value) bool { return v.raw.RawEqual(other.raw) }

// Int returns the value as an integer, if it is a number with exactly that value.
func (v Value) Int() (int64, bool) {
	if !v.raw.IsNumber() {
		return 0, false
	}
	return v.raw.ToInteger()
}

// Float returns the value as a float, if it is a number.
func (v Value) Float() (float64, bool) {
	if !v.raw.IsNumber() {
		return 0, false
	}
	return v.raw.ToFloat()
}

// String returns a string's bytes, and for any other value what tostring gives without metamethods.
func (v Value) String() string {
	switch text, isText := v.raw.ToText(); {
	case isText:
		return text
	case v.IsNil():
		return "nil"
	case v.raw.Kind() == machine.KindBoolean:
		return fmt.Sprint(v.Truthy())
	}
	return fmt.Sprintf("%s: %#x", v.Type(), v.raw.Address())
}

// Len returns the length of a table or string, and 0 for other values.
func (v Value) Len() int {
	switch {
	case v.raw.IsTable():
		return int(v.raw.Table().Length())
	case v.raw.IsString():
		return len(v.raw.Str())
	}
	return 0
}

// Get returns what a table holds under a key, which is converted as [State.ValueOf] does.
// It returns nil for a value that is not a table, so that lookups can be chained.
func (v Value) Get(key any) (field Value) {
	if s := v.state; v.raw.IsTable() {
		_ = s.protect(func(t *machine.Thread) { field = s.wrap(v.raw.Table().Get(s.encode(t, key))) }) // no table has such a key
	}
	return field
}

// Set stores a value in a table. Both it and the key are converted as [State.ValueOf] does.
func (v Value) Set(key, value any) error {
	if !v.raw.IsTable() {
		return errors.New("attempt to index a " + v.Type() + " value")
	}
	s := v.state
	return s.protect(func(t *machine.Thread) { v.raw.Table().Set(s.encode(t, key), s.encode(t, value)) })
}

// All visits a table's keys and values in the order of pairs. No key may be added meanwhile.
func (v Value) All() iter.Seq2[Value, Value] {
	return func(yield func(Value, Value) bool) {
		if !v.raw.IsTable() {
			return
		}
		for key, value := range entries(v.raw.Table()) {
			if !yield(v.state.wrap(key), v.state.wrap(value)) {
				return
			}
		}
	}
}

func entries(table *machine.Table) iter.Seq2[machine.Value, machine.Value] {
	return func(yield func(key, value machine.Value) bool) {
		key, value, valid := table.Next(machine.Value{})
		for valid && !key.IsNil() && yield(key, value) {
			key, value, valid = table.Next(key)
		}
	}
}
