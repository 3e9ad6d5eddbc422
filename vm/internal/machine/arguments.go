package machine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// This file is the stack as a library function sees it. Positions start at 1.

func signal(number uint64) Value { return Value{unsafe.Add(nil, signalTag), number} }

func (v Value) isSignal() bool { return uintptr(v.pointer) == signalTag }

// Value returns the function as a value.
func (n *Native) Value() Value { return reference(unsafe.Pointer(n), nativeTag) }

// Register stores functions in a table under their names.
func (t *Thread) Register(table *Table, functions []Native) {
	if table.shape == t.state.emptyShape { // no other table will have these keys
		table.shape = table.shape.dictionary(powerOfTwo(uint32(len(functions))))
	}
	for i := range functions {
		table.SetField(functions[i].Name, functions[i].Value())
	}
}

// ArgCount returns how many values are on the function's stack.
func (t *Thread) ArgCount() int { return int(t.top - t.frame().base) }

// Args returns the function's stack in place, until that grows.
func (t *Thread) Args() []Value { return t.stack[t.frame().base:t.top] }

// Arg returns the value at a position, or nil if there is none.
func (t *Thread) Arg(position int) Value {
	if slot := int(t.frame().base) + position - 1; slot < int(t.top) {
		return t.stack[slot]
	}
	return Value{}
}

// SetArg replaces the value at a position, which it adds if need be.
func (t *Thread) SetArg(position int, value Value) {
	if position > t.ArgCount() {
		t.SetTop(position)
	}
	t.Args()[position-1] = value
}

// SetTop drops values, or adds nils, until there are count.
func (t *Thread) SetTop(count int) {
	top := t.frame().base + int32(count)
	t.need(top)
	clear(t.stack[min(top, t.top):max(top, t.top)])
	t.top = top
}

// HasRoom makes room for more values, and reports whether they fit.
func (t *Thread) HasRoom(count int) bool {
	return count < maxStack && (int32(count) < t.stackSize-t.top || !t.overflowed && t.growStack(t.top+int32(count)))
}

// Push adds a value.
func (t *Thread) Push(value Value) {
	if t.top >= t.stackSize {
		t.growOrFail(t.top)
	}
	*t.slot(t.top) = value
	t.top++
}

// Pop removes the top value and returns it.
func (t *Thread) Pop() (value Value) {
	t.top--
	value, t.stack[t.top] = t.stack[t.top], Value{}
	return value
}

// Return pushes values, and returns how many they are.
func (t *Thread) Return(values ...Value) int {
	t.need(t.top + int32(len(values)))
	for _, value := range values {
		*t.slot(t.top) = value
		t.top++
	}
	return len(values)
}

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
	t.spendOn(value)
	converted, isNumber := value.ToNumber()
	if !isNumber {
		t.TypeError(position, "number")
	}
	integer, isWhole := converted.exactInteger()
	if !isWhole {
		t.ArgError(position, "number has no integer representation")
	}
	return integer
}

// CheckFloat returns an argument that converts to a float.
func (t *Thread) CheckFloat(position int) float64 {
	value := t.Arg(position)
	t.spendOn(value)
	float, isNumber := value.ToFloat()
	if !isNumber {
		t.TypeError(position, "number")
	}
	return float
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

// ToString returns what tostring does.
func (t *Thread) ToString(value Value) Value {
	if handler := t.Metamethod(value, EventToString); !handler.IsNil() {
		if value = t.Call1(handler, value); !value.IsString() && !value.IsNumber() {
			t.Errorf("'__tostring' must return a string")
		}
	}
	switch value.Kind() {
	case KindString:
		return value
	case KindNumber:
		return t.Bytes(value.appendNumber(t.state.slimText[:0]))
	case KindNil:
		return t.String("nil")
	case KindBoolean:
		return t.String(strconv.FormatBool(value.Truthy()))
	default:
		kind := value.TypeName()
		if name := t.Metamethod(value, EventName); name.IsString() {
			kind = name.Str()
		}
		return t.String(fmt.Sprintf("%s: 0x%08x", kind, value.Address()))
	}
}
