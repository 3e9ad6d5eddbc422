package machine

import "slices"

// PUC Lua gives a thread a million stack slots. A frame here may take more than it
// does there, as a call's window is placed as a whole and a constructor gathers its
// fields first. So the limit is on the slots that PUC Lua could not do without,
// which are counted only once a stack has a million of its own.

const (
	maxStack = 1_000_000
	// hugeStack bounds a stack whose frames are nearly all temporaries.
	hugeStack = 1 << 25
	// errorHeadroom is the stack that a message handler gets after an overflow.
	errorHeadroom = 5000
	// largestCall is more than any instruction needs above its frame, unless it has a pack.
	largestCall = 1024
)

// need makes the stack reach past a slot. It may move the stack, and may raise.
func (t *Thread) need(slot int32) {
	if slot >= t.stackSize {
		t.growOrFail(slot)
	}
}

func (t *Thread) growOrFail(slot int32) {
	switch {
	case t.overflowed:
		t.failInHandler()
	case !t.growStack(slot):
		t.resizeStack(max(t.stackSize, maxStack)+errorHeadroom, 0)
		t.overflowed = true
		t.fail("stack overflow")
	}
}

// growStack makes the stack reach past a slot, and reports false if the limit forbids that.
func (t *Thread) growStack(slot int32) bool {
	if slot < maxStack {
		size := min(max(2*t.stackSize, slot+1), maxStack)
		t.resizeStack(size, size/maxStack*2*errorHeadroom)
		return true
	}
	needed := t.essentialSlots()
	if pack := slot - t.freeSlot(); pack > largestCall {
		needed += pack
	}
	if needed >= maxStack || slot >= hugeStack {
		return false
	}
	// Frames like those so far would reach the limit at this size.
	size := int32(min(int64(slot)*maxStack/int64(max(needed, 1)), 8*int64(slot), hugeStack)) + largestCall
	if int(size) > len(t.stack) && !t.state.fits(int64(size+2*errorHeadroom)*valueSize) {
		return false
	}
	t.resizeStack(size, 2*errorHeadroom)
	return true
}

// essentialSlots counts the function, arguments and local variables of each frame.
func (t *Thread) essentialSlots() int32 {
	depth, byPlace := t.depth(), map[uintptr]int32{}
	slots, last, lastCount := depth, uintptr(0), int32(0)
	for i := range t.frames[:depth+1] {
		f := &t.frames[i]
		if f.flags&nativeFrame != 0 {
			continue
		}
		fn := t.function(f)
		if f.pc != last {
			count, known := byPlace[f.pc]
			if !known {
				count = max(fn.params, fn.prototype.VariablesAt(fn.position(f)))
				byPlace[f.pc] = count
			}
			last, lastCount = f.pc, count
		}
		slots += lastCount + f.varargs(fn)
	}
	return slots
}

// resizeStack lets a number of slots be used. If that takes a new array, it has some to spare.
func (t *Thread) resizeStack(size, spare int32) {
	if int(size) > len(t.stack) {
		t.state.allocate(int(size+spare) * valueSize)
		old := t.stack
		t.stack = make([]Value, size+spare)
		copy(t.stack, old)
	}
	t.stackSize = size
}

// leaveHeadroom ends an overflow, once its error has been caught.
func (t *Thread) leaveHeadroom() {
	if t.overflowed && t.top < t.stackSize-errorHeadroom {
		t.overflowed, t.stackSize = false, t.stackSize-errorHeadroom
		t.shrink()
	}
}

// shrink gives back the room of a recursion that has ended. It may move the stack and the frames.
func (t *Thread) shrink() {
	if len(t.stack) <= 4*(int(t.freeSlot())+largestCall) {
		return
	}
	size, depth := t.freeSlot(), t.depth()
	for i := range t.frames[:depth] {
		if f := &t.frames[i]; f.flags&nativeFrame == 0 {
			size = max(size, f.base+t.function(f).frameSize)
		}
	}
	t.stackSize = min(size+largestCall, t.stackSize)
	t.stack = slices.Clone(t.stack[:t.stackSize])
	t.useFrames(slices.Clone(t.frames[:min(len(t.frames), int(depth)+firstFrames)]), depth)
}
