package machine

import (
	"slices"
	"unsafe"
)

// A state remembers the results of its last long joins. When one of them takes
// part in another join, it moves to a block with room to spare on the sides where
// it grows, and later joins write into that room. So s = s .. x and s = x .. s
// take linear time in a loop.

// bytesPerStep is how much copying counts as one instruction.
const bytesPerStep = 32

// join joins strings and numbers. It may replace the numbers by their text.
func (t *Thread) join(pieces []Value) Value {
	const longestNumber = 24
	bound := 0
	for _, piece := range pieces {
		if piece.IsString() {
			bound += piece.stringLength()
		} else {
			bound += longestNumber
		}
	}
	if bound <= maxSlim {
		return t.Bytes(appendPieces(t.state.slimText[:0], pieces))
	}
	for i, piece := range pieces {
		if !piece.IsString() {
			pieces[i] = t.Bytes(piece.appendNumber(t.state.slimText[:0]))
		}
	}
	return t.joinLong(pieces)
}

func (t *Thread) joinLong(pieces []Value) Value {
	s, length := t.state, totalLength(pieces)
	for i, piece := range pieces {
		if found := slices.Index(s.joined[:], piece); found >= 0 {
			joined := t.extend(pieces, i, length)
			s.joined[found] = s.joined[0]
			s.joined[0] = joined
			return joined
		}
	}
	t.Work(length / bytesPerStep)
	joined := t.BuildString(length, func(out []byte) { appendPieces(out[:0], pieces) })
	if joined.isBulky() {
		copy(s.joined[1:], s.joined[:])
		s.joined[0] = joined
	}
	return joined
}

// extend joins strings of which one, the core, is a remembered result. No string uses the room around that.
func (t *Thread) extend(pieces []Value, core, length int) Value {
	before := totalLength(pieces[:core])
	after := length - before - pieces[core].stringLength()
	whole, start := pieces[core].whole()
	roomAfter := whole.stringLength() - start - pieces[core].stringLength()
	if before <= start && after <= roomAfter {
		t.Work((before + after) / bytesPerStep)
		bytes := unsafe.Slice(unsafe.StringData(whole.Str()), whole.stringLength())
		appendPieces(bytes[:start-before], pieces[:core])
		appendPieces(bytes[:len(bytes)-roomAfter], pieces[core+1:])
		return t.state.newPart(whole, start-before, length)
	}
	t.Work(length / bytesPerStep)
	spare := length / 2
	if int64(length+spare) > t.state.ceiling-t.state.used {
		spare = length / 32
	}
	switch growsLeft, growsRight := before+start > 0, after+roomAfter > 0; {
	case growsLeft && growsRight:
		start = spare / 2
	case growsLeft:
		start = spare
	}
	whole = t.BuildString(length+spare, func(out []byte) { appendPieces(out[:start], pieces) })
	return t.state.newPart(whole, start, length)
}

func totalLength(texts []Value) (length int) {
	for _, text := range texts {
		length += text.stringLength()
	}
	return length
}

func appendPieces(buffer []byte, pieces []Value) []byte {
	for _, piece := range pieces {
		if piece.IsString() {
			buffer = append(buffer, piece.Str()...)
		} else {
			buffer = piece.appendNumber(buffer)
		}
	}
	return buffer
}
