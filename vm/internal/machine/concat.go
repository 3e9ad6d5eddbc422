package machine

import "github.com/neap-lua/neap/codegen/bytecode"

func (v Value) isText() bool { return v.IsString() || v.IsNumber() }

// concat runs a Concat. It lays out the target's number and the operands above the
// frame, where they outlast a metamethod that yields.
func (t *Thread) concat(in *bytecode.Word, fn *function) {
	first := t.frame().base + fn.frameSize + 1
	end := first + int32(in.B)
	t.need(end + 2)
	base, plain := t.address(t.frame().base), true
	for i := range int32(in.B) {
		operand := listed(word(in, 1+int(i)), base, fn)
		*t.slot(first + i), plain = *operand, plain && operand.isText()
	}
	if plain {
		*at(base, in.A) = t.join(t.values(first, int32(in.B)))
		return
	}
	t.stack[first-1] = Int(int64(in.A))
	t.concatSlots(end)
}

// concatSlots joins, from the right, the operands that are left.
func (t *Thread) concatSlots(end int32) {
	first := t.freeSlot() + 1
	if run := t.textRun(first, end); end-run > 1 {
		t.stack[run], end = t.join(t.stack[run:end]), run+1
	}
	if end-first == 1 {
		*t.register(uint8(t.stack[first-1].bits)) = t.stack[first]
		return
	}
	left, right := t.stack[end-2], t.stack[end-1]
	handler := t.binaryHandler(EventConcat, left, right)
	if handler.IsNil() {
		culprit := end - 2
		if left.isText() {
			culprit++
		}
		t.failOnType("concatenate", t.stack[culprit], int(culprit-first))
	}
	t.stack[end], t.stack[end+1], t.stack[end+2] = handler, left, right
	t.call(end, 3, end-2, protocol{after: resumeConcat, flags: metamethod, event: EventConcat})
}

// textRun returns where the strings and numbers that reach to end start.
func (t *Thread) textRun(first, end int32) int32 {
	for end > first && t.stack[end-1].isText() {
		end--
	}
	return end
}
