package machine

import (
	"slices"
	"strings"
	"unsafe"

	"github.com/neap-lua/neap/codegen/bytecode"
	"github.com/neap-lua/neap/lower/ir"
)

// bytesPerStep is how much copying counts as one instruction.
const bytesPerStep = 32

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

// join joins strings and numbers.
func (t *Thread) join(parts []Value) Value {
	const longestNumber, longestBuffered = 24, 256
	bound := 0
	for _, part := range parts {
		if part.IsString() {
			bound += part.stringLength()
		} else {
			bound += longestNumber
		}
	}
	if bound <= longestBuffered {
		var buffer [longestBuffered]byte
		return t.Bytes(appendParts(buffer[:0], parts))
	}
	joined, rest := t.state.resume(parts, bound)
	t.Work((bound - len(joined)) / bytesPerStep)
	if joined = appendParts(joined, rest); len(joined) <= ir.MaxShortString {
		return t.Bytes(joined)
	}
	t.state.joined[0] = joined
	return textValue(joined, summary(view(joined)))
}

// resume returns a buffer with room for some parts, and those that it does not hold yet.
//
// A state remembers the buffers of its last long joins. When a join starts with
// all that one of them holds, the rest is written after it, and the two strings
// share their first bytes. So s = s .. x in a loop takes linear time.
func (s *State) resume(parts []Value, size int) (buffer []byte, rest []Value) {
	found := slices.IndexFunc(s.joined[:], func(buffer []byte) bool {
		return buffer != nil && parts[0] == textValue(buffer, summary(view(buffer)))
	})
	if found >= 0 {
		if buffer = s.joined[found]; cap(buffer) >= size {
			s.joined[0], s.joined[found] = buffer, s.joined[0]
			return buffer, parts[1:]
		}
		s.joined[found] = nil
		if spare := size / 2; int64(size+spare) <= s.ceiling-s.used {
			size += spare
		} else {
			size += size / 32
		}
	}
	s.allocate(textSize(size))
	copy(s.joined[1:], s.joined[:])
	s.joined[0] = nil
	var room strings.Builder // which does not clear its block
	room.Grow(size)
	return unsafe.Slice(unsafe.StringData(room.String()), room.Cap())[:0], parts
}

func appendParts(buffer []byte, parts []Value) []byte {
	for _, part := range parts {
		if part.IsString() {
			buffer = append(buffer, part.Str()...)
		} else {
			buffer = part.appendNumber(buffer)
		}
	}
	return buffer
}
