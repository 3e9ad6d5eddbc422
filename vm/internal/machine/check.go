package machine

import (
	"fmt"
	"slices"
	"strings"
)

// This file checks the arguments of library functions, and words the errors as PUC Lua does.

// ArgError raises an error about an argument.
func (t *Thread) ArgError(position int, problem string) {
	info, _ := t.Frame(0)
	name := info.Name.Text
	if info.Name.Kind == "method" {
		if position--; position == 0 {
			t.Errorf("calling '%s' on bad self (%s)", name, problem)
		}
	}
	if info.Name.Kind == "" {
		if name = t.globalName(info.Function); name == "" {
			name = "?"
		}
	}
	t.Errorf("bad argument #%d to '%s' (%s)", position, name, problem)
}

// TypeError raises an error about an argument's type.
func (t *Thread) TypeError(position int, expected string) {
	value := t.Arg(position)
	got := value.TypeName()
	switch name := t.Metamethod(value, EventName); {
	case position > t.ArgCount():
		got = "no value"
	case name.IsString():
		got = name.Str()
	case value.Kind() == KindLight:
		got = "light userdata"
	}
	t.ArgError(position, expected+" expected, got "+got)
}

// CheckAny returns an argument that is present.
func (t *Thread) CheckAny(position int) Value {
	if position > t.ArgCount() {
		t.ArgError(position, "value expected")
	}
	return t.Arg(position)
}

// CheckInt returns an argument that converts to an integer.
func (t *Thread) CheckInt(position int) int64 {
	value := t.Arg(position)
	if value.IsInt() {
		return value.Int()
	}
	integer, isWhole := t.checkNumber(position).exactInteger()
	if !isWhole {
		t.ArgError(position, "number has no integer representation")
	}
	return integer
}

// CheckFloat returns an argument that converts to a float.
func (t *Thread) CheckFloat(position int) float64 {
	if value := t.Arg(position); value.IsNumber() {
		return value.floating()
	}
	return t.checkNumber(position).floating()
}

func (t *Thread) checkNumber(position int) Value {
	t.spendOn(t.Arg(position))
	converted, isNumber := t.Arg(position).ToNumber()
	if !isNumber {
		t.TypeError(position, "number")
	}
	return converted
}

// CheckString returns an argument that is a string, or the text of a number.
func (t *Thread) CheckString(position int) string {
	value := t.Arg(position)
	if value.IsString() {
		return value.Str()
	}
	text, isText := value.ToText()
	if !isText {
		t.TypeError(position, "string")
	}
	return text
}

// CheckTable returns an argument that is a table.
func (t *Thread) CheckTable(position int) *Table {
	value := t.Arg(position)
	if !value.IsTable() {
		t.TypeError(position, "table")
	}
	return value.Table()
}

// CheckFunction returns an argument that is a function.
func (t *Thread) CheckFunction(position int) Value {
	value := t.Arg(position)
	if !value.IsFunction() {
		t.TypeError(position, "function")
	}
	return value
}

// CheckOption returns the index of an argument among some names. It may be absent if fallback is not empty.
func (t *Thread) CheckOption(position int, fallback string, names ...string) int {
	name := fallback
	if fallback == "" || !t.Arg(position).IsNil() {
		name = t.CheckString(position)
	}
	index := slices.Index(names, name)
	if index < 0 {
		t.ArgError(position, fmt.Sprintf("invalid option '%s'", strings.SplitN(name, "\x00", 2)[0]))
	}
	return index
}

// OptInt is CheckInt for an argument that may be nil or absent.
func (t *Thread) OptInt(position int, fallback int64) int64 {
	if t.Arg(position).IsNil() {
		return fallback
	}
	return t.CheckInt(position)
}

// OptFloat is CheckFloat for an argument that may be nil or absent.
func (t *Thread) OptFloat(position int, fallback float64) float64 {
	if t.Arg(position).IsNil() {
		return fallback
	}
	return t.CheckFloat(position)
}

// OptString is CheckString for an argument that may be nil or absent.
func (t *Thread) OptString(position int, fallback string) string {
	if t.Arg(position).IsNil() {
		return fallback
	}
	return t.CheckString(position)
}
