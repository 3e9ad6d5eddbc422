package machine

// This file is the stack as a library function sees it. Positions start at 1.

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
