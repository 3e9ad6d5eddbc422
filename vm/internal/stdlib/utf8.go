package stdlib

import (
	"encoding/binary"
	"math"
	"math/bits"
	"unicode/utf8"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// Lua keeps UTF-8's original range, which Go's package does not.
const (
	maxCodePoint     = math.MaxInt32
	maxSequenceBytes = 6
)

// OpenUTF8 returns the utf8 library.
func OpenUTF8(t *machine.Thread) *machine.Table {
	strict, lax := codesIterator(false), codesIterator(true)
	library := newLibrary(t, []machine.Native{
		{Name: "offset", Call: utf8Offset},
		{Name: "codepoint", Call: utf8Codepoint},
		{Name: "char", Call: utf8Char},
		{Name: "len", Call: utf8Len},
		{Name: "codes", Call: func(t *machine.Thread) int {
			text, iterator := t.CheckString(1), strict
			checkArg(t, !continuesAt(text, 0), 1, invalidUTF8)
			if t.Arg(2).Truthy() {
				iterator = lax
			}
			return t.Return(iterator, t.ToString(t.Arg(1)), machine.Int(0))
		}},
	})
	library.SetField("charpattern", machine.Text("[\x00-\x7f\xc2-\xfd][\x80-\xbf]*"))
	return library
}

const invalidUTF8 = "invalid UTF-8 code"

func continuesAt(text string, offset int64) bool {
	return offset < int64(len(text)) && !utf8.RuneStart(text[offset])
}

// encodedLength returns the bytes that a code point takes: each after the second holds five more bits.
func encodedLength(code uint32) int {
	if code < utf8.RuneSelf {
		return 1
	}
	return (bits.Len32(code) + 3) / 5
}

// decode returns the code point that starts text and its length, which is 0 if it is malformed.
func decode(text string, lax bool) (code uint32, length int) {
	if text[0] < utf8.RuneSelf {
		return uint32(text[0]), 1
	}
	if r, size := utf8.DecodeRuneInString(text); size > 1 {
		return uint32(r), size
	}
	length = bits.LeadingZeros8(^text[0])
	if length < 2 || length > min(maxSequenceBytes, len(text)) {
		return 0, 0
	}
	code = uint32(text[0] & (0x7f >> length))
	for i := 1; i < length; i++ {
		if utf8.RuneStart(text[i]) {
			return 0, 0
		}
		code = code<<6 | uint32(text[i]&0x3f)
	}
	if encodedLength(code) != length || (!lax && !utf8.ValidRune(rune(code))) {
		return 0, 0
	}
	return code, length
}

func appendEncoded(out []byte, code uint32) []byte {
	length := encodedLength(code)
	if length == 1 {
		return append(out, byte(code))
	}
	out = append(out, ^byte(0xff>>length)|byte(code>>(6*(length-1))))
	for rest := length - 2; rest >= 0; rest-- {
		out = append(out, 0x80|byte(code>>(6*rest))&0x3f)
	}
	return out
}

// bytePosition reads an optional position. One that is before the text becomes 0.
func bytePosition(t *machine.Thread, argument int, fallback int64, text string) int64 {
	position := t.OptInt(argument, fallback)
	if position < 0 {
		return max(int64(len(text))+position+1, 0)
	}
	return position
}

func utf8Char(t *machine.Thread) int {
	out := newBuilder(t)
	out.reserve(maxSequenceBytes * t.ArgCount())
	for position := 1; position <= t.ArgCount(); position++ {
		code := t.CheckInt(position)
		checkArg(t, uint64(code) <= maxCodePoint, position, "value out of range")
		out.bytes = appendEncoded(out.bytes, uint32(code))
	}
	return result(t, out.finish())
}

// countStarts returns how many bytes are not continuation bytes, whose top bits are 10.
func countStarts(text string) int {
	count := len(text)
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64([]byte(text[:8]))
		count -= bits.OnesCount64(word &^ (word << 1) & 0x8080808080808080)
	}
	for i := range len(text) {
		if !utf8.RuneStart(text[i]) {
			count--
		}
	}
	return count
}

func utf8Len(t *machine.Thread) int {
	text := t.CheckString(1)
	first, last, lax := bytePosition(t, 2, 1, text), bytePosition(t, 3, -1, text), t.Arg(4).Truthy()
	checkArg(t, first >= 1 && first-1 <= int64(len(text)), 2, "initial position out of bounds")
	checkArg(t, last <= int64(len(text)), 3, "final position out of bounds")
	t.Work(int(max(last-first, 0)) / valuesPerStep)
	if first <= last && utf8.ValidString(text[first-1:last]) {
		return result(t, integer(countStarts(text[first-1:last])))
	}
	count := 0
	for offset := int(first - 1); offset < int(last); count++ {
		length := 1
		if text[offset] >= utf8.RuneSelf {
			if _, length = decode(text[offset:], lax); length == 0 {
				return t.Return(machine.Value{}, integer(offset+1))
			}
		}
		offset += length
	}
	return result(t, integer(count))
}

func utf8Codepoint(t *machine.Thread) int {
	text := t.CheckString(1)
	first := bytePosition(t, 2, 1, text)
	last, lax := bytePosition(t, 3, first, text), t.Arg(4).Truthy()
	checkArg(t, first >= 1, 2, "out of bounds")
	checkArg(t, last <= int64(len(text)), 3, "out of bounds")
	needRoom(t, int(max(last-first+1, 0)), "string slice too long")
	count := 0
	for offset := first - 1; offset < last; count++ {
		code, length := decode(text[offset:], lax)
		if length == 0 {
			t.Errorf(invalidUTF8)
		}
		t.Push(machine.Int(int64(code)))
		offset += int64(length)
	}
	return count
}

func utf8Offset(t *machine.Thread) int {
	text, count := t.CheckString(1), t.CheckInt(2)
	end, fallback := int64(len(text)), int64(1)
	if count < 0 {
		fallback = end + 1
	}
	start := bytePosition(t, 3, fallback, text) - 1
	checkArg(t, start >= 0 && start <= end, 3, "position out of bounds")
	if count != 0 && continuesAt(text, start) {
		t.Errorf("initial position is a continuation byte")
	}
	offset := start
	for offset > 0 && continuesAt(text, offset) {
		offset--
	}
	for count < 0 && offset > 0 {
		if offset--; offset == 0 || !continuesAt(text, offset) {
			count++
		}
	}
	for ; count > 9 && offset+8 < end; offset += 8 {
		count -= int64(countStarts(text[offset+1:][:8]))
	}
	for count > 1 && offset < end {
		if offset++; !continuesAt(text, offset) {
			count--
		}
	}
	t.Work(int(max(offset-start, start-offset)) / valuesPerStep)
	if count < 0 || count > 1 {
		return result(t, machine.Value{})
	}
	return result(t, machine.Int(offset+1))
}

func codesIterator(lax bool) machine.Value {
	iterator := &machine.Native{Call: func(t *machine.Thread) int {
		text := t.CheckString(1)
		offset, _ := t.Arg(2).ToInteger()
		for ; offset >= 0 && continuesAt(text, offset); offset++ {
			t.Work(1)
		}
		if uint64(offset) >= uint64(len(text)) {
			return 0
		}
		code, length := decode(text[offset:], lax)
		if length == 0 || continuesAt(text, offset+int64(length)) {
			t.Errorf(invalidUTF8)
		}
		return t.Return(machine.Int(offset+1), machine.Int(int64(code)))
	}}
	return iterator.Value()
}
