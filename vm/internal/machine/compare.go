package machine

import "github.com/neap-lua/neap/internal/number"

// A comparison has its outcome, or else a metamethod to call.
type comparison struct {
	outcome  bool
	handler  Value
	reversed bool // the handler is __lt, which stands in for __le as "not (right < left)"
}

func (t *Thread) comparison(event Event, left, right Value) (c comparison) {
	if uint8(right.bits) == longMarker && left.pointer != right.pointer {
		t.spendOn(left)
	}
	switch {
	case event == EventEqual:
		if c.outcome = left.RawEqual(right); !c.outcome && left.tag() == right.tag() && (left.IsTable() || left.tag() == userdataTag) {
			c.handler = t.binaryHandler(event, left, right)
		}
	case left.IsNumber() && right.IsNumber():
		c.outcome = left.NumberLess(right) || event == EventLessEqual && left.RawEqual(right)
	case left.IsString() && right.IsString() && event == EventLess:
		c.outcome = left.Str() < right.Str()
	case left.IsString() && right.IsString():
		c.outcome = left.Str() <= right.Str()
	default:
		if c.handler = t.binaryHandler(event, left, right); c.handler.IsNil() && event == EventLessEqual {
			c.handler, c.reversed = t.binaryHandler(EventLess, right, left), true
		}
		if c.handler.IsNil() {
			t.failToCompare(left, right)
		}
	}
	return c
}

// NumberLess is the operator <, for values that are known to be numbers.
func (v Value) NumberLess(other Value) bool {
	switch {
	case v.IsInt() && other.IsInt():
		return v.Int() < other.Int()
	case v.IsInt():
		return number.IntLessFloat(v.Int(), other.Float())
	case other.IsInt():
		return number.FloatLessInt(v.Float(), other.Int())
	}
	return v.Float() < other.Float()
}

var opposites = [...]action{storeTruth: storeFalsity, jumpIfTrue: jumpIfFalse, jumpIfFalse: jumpIfTrue}

// compare finishes an instruction that stores or branches on a comparison.
func (t *Thread) compare(event Event, left, right Value, after action, register uint8) {
	switch c := t.comparison(event, left, right); {
	case c.handler.IsNil():
		t.decide(c.outcome, after, t.frame().base+int32(register))
	case c.reversed:
		t.callMetamethod(event, c.handler, right, left, opposites[after], register)
	default:
		t.callMetamethod(event, c.handler, left, right, after, register)
	}
}

// decide gives an outcome to the running instruction.
func (t *Thread) decide(outcome bool, after action, slot int32) {
	switch after {
	case storeTruth, storeFalsity:
		*t.slot(slot) = Bool(outcome == (after == storeTruth))
	default:
		if f := t.frame(); outcome == (after == jumpIfTrue) {
			f.save(jump(f.resume()))
		}
	}
}

func (t *Thread) holds(event Event, left, right Value) bool {
	c := t.comparison(event, left, right)
	return c.outcome || !c.handler.IsNil() && t.Call1(c.handler, left, right).Truthy()
}

// Less is the operator <.
func (t *Thread) Less(left, right Value) bool { return t.holds(EventLess, left, right) }

// Equal is the operator ==.
func (t *Thread) Equal(left, right Value) bool { return t.holds(EventEqual, left, right) }
