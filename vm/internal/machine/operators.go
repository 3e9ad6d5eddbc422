package machine

import (
	"math"

	"github.com/neap-lua/neap/internal/libm"
	"github.com/neap-lua/neap/internal/number"
)

// Each operator has a part that either finds the answer or names the metamethod to
// call. An instruction calls that as a frame of the loop, and Go code with Call1.

// callMetamethod starts a metamethod of two arguments for the running instruction.
func (t *Thread) callMetamethod(event Event, handler, left, right Value, after action, register uint8) {
	f := t.frame()
	slot := f.base + t.function(f).frameSize
	t.need(slot + 2)
	*t.slot(slot), *t.slot(slot + 1), *t.slot(slot + 2) = handler, left, right
	t.call(slot, 3, f.base+int32(register), protocol{wanted: 1, after: after, flags: metamethod, event: event})
}

func (t *Thread) register(register uint8) *Value { return t.slot(t.frame().base + int32(register)) }

func (t *Thread) binaryHandler(event Event, left, right Value) Value {
	if handler := t.Metamethod(left, event); !handler.IsNil() {
		return handler
	}
	return t.Metamethod(right, event)
}

func (e Event) isBitwise() bool { return e >= EventBitAnd && e <= EventBitNot }

// arithmetic finishes an instruction. A unary operator has its operand twice.
func (t *Thread) arithmetic(event Event, left, right Value, register uint8) {
	if result, done := t.compute(event, left, right); done {
		*t.register(register) = result
	} else {
		t.callMetamethod(event, t.arithmeticHandler(event, left, right), left, right, resumeLua, register)
	}
}

// Arith applies an arithmetic or bitwise operator. A unary one takes its operand twice.
func (t *Thread) Arith(event Event, left, right Value) Value {
	if result, done := t.compute(event, left, right); done {
		return result
	}
	return t.Call1(t.arithmeticHandler(event, left, right), left, right)
}

func (t *Thread) compute(event Event, left, right Value) (Value, bool) {
	switch {
	case !left.IsNumber() || !right.IsNumber():
		return Value{}, false
	case event.isBitwise():
		x, leftIsWhole := left.exactInteger()
		y, rightIsWhole := right.exactInteger()
		return Int(bitwise(event, x, y)), leftIsWhole && rightIsWhole
	case left.IsInt() && right.IsInt() && event != EventDiv && event != EventPow:
		return Int(t.onIntegers(event, left.Int(), right.Int())), true
	}
	return Float(onFloats(event, left.floating(), right.floating())), true
}

func bitwise(event Event, x, y int64) int64 {
	switch event {
	case EventBitAnd:
		return x & y
	case EventBitOr:
		return x | y
	case EventBitXor:
		return x ^ y
	case EventShiftLeft:
		return number.ShiftLeft(x, y)
	case EventShiftRight:
		return number.ShiftRight(x, y)
	default:
		return ^x
	}
}

func (t *Thread) onIntegers(event Event, x, y int64) int64 {
	switch event {
	case EventAdd:
		return x + y
	case EventSub:
		return x - y
	case EventMul:
		return x * y
	case EventFloorDiv:
		if y == 0 {
			t.fail("attempt to divide by zero")
		}
		return number.FloorDiv(x, y)
	case EventMod:
		if y == 0 {
			t.fail("attempt to perform 'n%0'")
		}
		return number.Mod(x, y)
	default:
		return -x
	}
}

func onFloats(event Event, x, y float64) float64 {
	switch event {
	case EventAdd:
		return x + y
	case EventSub:
		return x - y
	case EventMul:
		return x * y
	case EventDiv:
		return x / y
	case EventFloorDiv:
		return math.Floor(x / y)
	case EventMod:
		return number.FloatMod(x, y)
	case EventPow:
		return libm.Pow(x, y)
	default:
		return -x
	}
}

func (t *Thread) arithmeticHandler(event Event, left, right Value) Value {
	handler := t.binaryHandler(event, left, right)
	if !handler.IsNil() {
		return handler
	}
	verb := "perform arithmetic on"
	if event.isBitwise() {
		verb = "perform bitwise operation on"
	}
	if !left.IsNumber() {
		t.failOnType(verb, left, 0)
	} else if !right.IsNumber() {
		t.failOnType(verb, right, 1)
	}
	culprit := 0
	if _, isWhole := left.exactInteger(); isWhole {
		culprit = 1
	}
	t.fail("number" + describeName(t.operandName(culprit)) + " has no integer representation")
	return handler
}

func (t *Thread) measure(value Value) (length, handler Value) {
	if value.IsString() {
		return Int(int64(value.stringLength())), Value{}
	}
	if handler = t.Metamethod(value, EventLength); !handler.IsNil() {
		return Value{}, handler
	}
	if !value.IsTable() {
		t.failOnType("get length of", value, 0)
	}
	return Int(value.Table().Length()), Value{}
}

func (t *Thread) lengthInto(value Value, register uint8) {
	if length, handler := t.measure(value); handler.IsNil() {
		*t.register(register) = length
	} else {
		t.callMetamethod(EventLength, handler, value, value, resumeLua, register)
	}
}

// Length is the operator #, whose result has to be an integer.
func (t *Thread) Length(value Value) int64 {
	length, handler := t.measure(value)
	if !handler.IsNil() {
		length = t.Call1(handler, value, value)
	}
	integer, isInteger := length.ToInteger()
	if !isInteger {
		t.Errorf("object length is not an integer")
	}
	return integer
}
