package machine

import "math"

// prepareFor runs a ForPrepare. It leaves three floats, or three integers of which
// the limit is exactly the last index.
func (t *Thread) prepareFor(index, limit, step *Value) {
	var runs bool
	if index.IsInt() && step.IsInt() {
		runs = t.prepareIntegerFor(index.Int(), limit, step.Int())
	} else {
		last, stride, first := t.forNumber(*limit, "limit"), t.forNumber(*step, "step"), t.forNumber(*index, "initial value")
		if stride.floating() == 0 {
			t.fail("'for' step is zero")
		}
		*index, *limit, *step = Float(first.floating()), Float(last.floating()), Float(stride.floating())
		isEmpty := index.Float() < limit.Float()
		if step.Float() > 0 {
			isEmpty = limit.Float() < index.Float()
		}
		runs = !isEmpty
	}
	t.decide(runs, jumpIfFalse, 0)
}

func (t *Thread) forNumber(value Value, role string) Value {
	converted, isNumber := value.ToNumber()
	if !isNumber {
		t.fail("bad 'for' " + role + " (number expected, got " + t.typeName(value) + ")")
	}
	return converted
}

func (t *Thread) prepareIntegerFor(first int64, limit *Value, step int64) (runs bool) {
	if step == 0 {
		t.fail("'for' step is zero")
	}
	last, reachable := integerLimit(t.forNumber(*limit, "limit"), step)
	switch {
	case !reachable || step > 0 && first > last || step < 0 && first < last:
		return false
	case step > 0:
		*limit = Int(last - int64(uint64(last-first)%uint64(step)))
	default:
		*limit = Int(last + int64(uint64(first-last)%-uint64(step)))
	}
	return true
}

// integerLimit rounds a limit toward the start, and clips it to the integers.
func integerLimit(limit Value, step int64) (last int64, reachable bool) {
	if limit.IsInt() {
		return limit.Int(), true
	}
	rounded := math.Floor(limit.Float())
	if step < 0 {
		rounded = math.Ceil(limit.Float())
	}
	if last, fits := Float(rounded).exactInteger(); fits {
		return last, true
	}
	if rounded > 0 {
		return math.MaxInt64, step > 0
	}
	return math.MinInt64, step < 0
}
