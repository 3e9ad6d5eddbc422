package machine

import (
	"math"
	"unsafe"

	"github.com/neap-lua/neap/internal/number"
)

// Value is any Lua value. The zero Value is nil.
//
// For nil, booleans and numbers, pointer is one of the constants below: an
// address outside Go's heap, which its collector ignores. For any other value it
// points into the object, at an offset that gives the type.
//
// Bits holds a number, an object's address or a string's summary (see text.go).
// So it serves as a hash, and values of one type are unequal if their bits differ.
type Value struct {
	pointer unsafe.Pointer
	bits    uint64
}

// Go rejects pointers below 4096. The order lets one comparison test for truth.
const (
	falseTag = 4096 + 8*iota
	trueTag
	intTag
	floatTag
	signalTag
)

const (
	immediateTag = iota
	tableTag
	closureTag
	stringTag
	nativeTag
	userdataTag
	threadTag
	cellTag // a captured variable; to Lua code, a light userdata

	tagMask = 7
)

// Kind is a Lua type.
type Kind uint8

// The kinds of value.
const (
	KindNil Kind = iota
	KindBoolean
	KindNumber
	KindString
	KindTable
	KindFunction
	KindUserdata
	KindThread
	KindLight
	kindCount
)

var kindNames = [kindCount]string{"nil", "boolean", "number", "string", "table", "function", "userdata", "thread", "userdata"}

func (k Kind) String() string { return kindNames[k] }

// Int returns an integer.
func Int(i int64) Value { return Value{unsafe.Add(nil, intTag), uint64(i)} }

// Float returns a float.
func Float(f float64) Value { return Value{unsafe.Add(nil, floatTag), math.Float64bits(f)} }

// Bool returns a boolean.
func Bool(b bool) Value {
	if b {
		return Value{pointer: unsafe.Add(nil, trueTag)}
	}
	return Value{pointer: unsafe.Add(nil, falseTag)}
}

// Number returns an integer or a float.
func Number(n number.Number) Value {
	if n.IsFloat {
		return Float(n.Float)
	}
	return Int(n.Int)
}

func reference(object unsafe.Pointer, tag int) Value {
	return Value{unsafe.Add(object, tag), uint64(uintptr(object))}
}

func (v Value) tag() uintptr { return uintptr(v.pointer) & tagMask }

var kindsByTag = [...]Kind{
	tableTag: KindTable, closureTag: KindFunction, stringTag: KindString, nativeTag: KindFunction,
	userdataTag: KindUserdata, threadTag: KindThread, cellTag: KindLight,
}

// Kind returns the value's type.
func (v Value) Kind() Kind {
	switch {
	case v.tag() != immediateTag:
		return kindsByTag[v.tag()]
	case uintptr(v.pointer) >= intTag:
		return KindNumber
	case v.pointer != nil:
		return KindBoolean
	}
	return KindNil
}

// TypeName returns what Lua's type returns.
func (v Value) TypeName() string { return v.Kind().String() }

// IsNil reports whether the value is nil.
func (v Value) IsNil() bool { return v.pointer == nil }

// Truthy reports whether the value is neither nil nor false.
func (v Value) Truthy() bool { return uintptr(v.pointer) > falseTag }

// IsInt reports whether the value is an integer.
func (v Value) IsInt() bool { return uintptr(v.pointer) == intTag }

// IsFloat reports whether the value is a float.
func (v Value) IsFloat() bool { return uintptr(v.pointer) == floatTag }

// IsNumber reports whether the value is an integer or a float.
func (v Value) IsNumber() bool { return uintptr(v.pointer)-intTag <= floatTag-intTag }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return (uintptr(v.pointer)-stringTag)&tagMask == 0 }

// IsTable reports whether the value is a table.
func (v Value) IsTable() bool { return (uintptr(v.pointer)-tableTag)&tagMask == 0 }

// IsFunction reports whether the value is a function, in Lua or in Go.
func (v Value) IsFunction() bool { return v.isClosure() || v.isNative() }

func (v Value) isClosure() bool { return (uintptr(v.pointer)-closureTag)&tagMask == 0 }
func (v Value) isNative() bool  { return (uintptr(v.pointer)-nativeTag)&tagMask == 0 }

// Int returns the integer that the value is known to be.
func (v Value) Int() int64 { return int64(v.bits) }

// Float returns the float that the value is known to be.
func (v Value) Float() float64 { return math.Float64frombits(v.bits) }

// Table returns the table that the value is known to be.
func (v Value) Table() *Table { return (*Table)(unsafe.Add(v.pointer, -tableTag)) }

func (v Value) closure() *closure { return (*closure)(unsafe.Add(v.pointer, -closureTag)) }
func (v Value) native() *Native   { return (*Native)(unsafe.Add(v.pointer, -nativeTag)) }
func (v Value) cell() *Value      { return (*Value)(unsafe.Add(v.pointer, -cellTag)) }

func (v Value) object(tag uintptr) unsafe.Pointer {
	if v.tag() != tag {
		return nil
	}
	return unsafe.Add(v.pointer, -int(tag))
}

// Userdata returns the value as a userdata, or nil if it is none.
func (v Value) Userdata() *Userdata { return (*Userdata)(v.object(userdataTag)) }

// Thread returns the value as a thread, or nil if it is none.
func (v Value) Thread() *Thread { return (*Thread)(v.object(threadTag)) }

// Native returns the value as a Go function, or nil if it is none.
func (v Value) Native() *Native { return (*Native)(v.object(nativeTag)) }

// Address returns what %p shows, or 0 for a value without identity. Equal short strings have one address.
func (v Value) Address() uintptr {
	switch {
	case v.tag() == immediateTag:
		return 0
	case v.isShortString():
		return uintptr((v.bits+1)*hashMultiplier>>20) << 3
	}
	return uintptr(v.pointer) &^ tagMask
}

// RawEqual compares without metamethods.
func (v Value) RawEqual(other Value) bool {
	switch {
	case !v.IsNumber() || !other.IsNumber():
		return v.sameKey(other)
	case v.IsInt() && other.IsInt():
		return v.bits == other.bits
	case v.IsInt():
		return number.IntEqualsFloat(v.Int(), other.Float())
	case other.IsInt():
		return number.IntEqualsFloat(other.Int(), v.Float())
	}
	return v.Float() == other.Float()
}

// ToNumber returns a number as it is, and converts a string that is a numeral.
func (v Value) ToNumber() (Value, bool) {
	if v.IsString() {
		n, ok := number.Parse(v.Str())
		return Number(n), ok
	}
	return v, v.IsNumber()
}

// ToInteger returns the integer that equals a number or a numeral.
func (v Value) ToInteger() (int64, bool) {
	if n, ok := v.ToNumber(); ok {
		return n.exactInteger()
	}
	return 0, false
}

// ToFloat converts a number or a numeral to a float.
func (v Value) ToFloat() (float64, bool) {
	n, ok := v.ToNumber()
	return n.floating(), ok
}

// ToText returns a string, or the text of a number.
func (v Value) ToText() (string, bool) {
	switch {
	case v.IsString():
		return v.Str(), true
	case v.IsNumber():
		return string(v.appendNumber(nil)), true
	}
	return "", false
}

// exactInteger returns the integer that equals a number.
func (v Value) exactInteger() (int64, bool) {
	if v.IsFloat() {
		return number.ToInteger(v.Float())
	}
	return v.Int(), v.IsInt()
}

// floating converts a number to a float.
func (v Value) floating() float64 {
	if v.IsInt() {
		return float64(v.Int())
	}
	return v.Float()
}
