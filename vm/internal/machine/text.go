package machine

import (
	"hash/maphash"
	"strconv"
	"strings"
	"unsafe"

	"github.com/neap-lua/neap/internal/number"
	"github.com/neap-lua/neap/lower/ir"
)

// The value of a short string points at its bytes, which start on a multiple of 8,
// and that of a long string at a longText. The low byte of its bits says what the others hold:
//
//	0 to 7    the length of a tiny string; the others are its bytes
//	8 to 40   the length of a short string; the others are its hash
//	255       a long string; the others are its length
//
// Strings are not interned, as that would need a weak table. A state remembers
// its constants and the short strings that it made last, so equal strings mostly
// share an address, and only the others have their bytes compared.
const (
	maxTiny    = 7
	longMarker = 255

	hashMultiplier = 0x9e3779b97f4a7c15
	recentBits     = 10
	maxConstants   = 1 << 16
)

var (
	textSeed = maphash.MakeSeed()
	// singleBytes holds the bytes of each string of one byte.
	singleBytes = func() (all [256]struct {
		_     [0]uint64
		bytes [8]byte
	}) {
		for i := range all {
			all[i].bytes[0] = byte(i)
		}
		return all
	}()
)

// summary returns the bits of a short string.
func summary(text string) uint64 {
	if len(text) > maxTiny {
		return maphash.String(textSeed, text)<<8 | uint64(len(text))
	}
	var bits uint64
	for i := range len(text) {
		bits = bits<<8 | uint64(text[i])
	}
	return bits<<8 | uint64(len(text))
}

// allocateText returns room for a string, which has to be filled. Go aligns a block whose size is a multiple of 8, or over 16.
func allocateText(length int) []byte {
	const worthNotClearing = 256
	size := (length + 7) &^ 7
	if size < worthNotClearing {
		return make([]byte, length, size)
	}
	var block strings.Builder // the one way to get memory that Go has not cleared
	block.Grow(size)
	block.WriteByte(0)
	return unsafe.Slice(unsafe.StringData(block.String()), block.Cap())[:length]
}

func textValue(bytes []byte, bits uint64) Value {
	return Value{unsafe.Add(unsafe.Pointer(unsafe.SliceData(bytes)), stringTag), bits}
}

func view(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

func copyShortText(text string, bits uint64) Value {
	if len(text) <= 1 {
		return textValue(singleBytes[uint8(bits>>8)].bytes[:], bits)
	}
	bytes := allocateText(len(text))
	copy(bytes, text)
	return textValue(bytes, bits)
}

// Text returns a string that belongs to no state, and is charged to none.
func Text(text string) Value {
	if len(text) <= ir.MaxShortString {
		return copyShortText(text, summary(text))
	}
	value, bytes := newLongText(len(text))
	copy(bytes, text)
	return value
}

func (v Value) stringLength() int {
	if uint8(v.bits) == longMarker {
		return int(v.bits >> 8)
	}
	return int(uint8(v.bits))
}

// Str returns the string that the value is known to be.
func (v Value) Str() string {
	start, length := unsafe.Add(v.pointer, -stringTag), int(uint8(v.bits))
	if length == longMarker {
		start, length = *(*unsafe.Pointer)(start), int(v.bits>>8)
	}
	return unsafe.String((*byte)(start), length)
}

func (v Value) isShortString() bool { return v.IsString() && uint8(v.bits) != longMarker }

// sameKey is raw equality, for values that are not an integer and a float.
func (v Value) sameKey(other Value) bool {
	return v.bits == other.bits && (v.pointer == other.pointer || v.sameText(other))
}

// sameText compares values whose bits are equal.
func (v Value) sameText(other Value) bool {
	return v.IsString() && other.IsString() && (uint8(v.bits) <= maxTiny || v.Str() == other.Str())
}

// Hash returns a number whose top bits depend on all of a string.
func (v Value) Hash() uint64 {
	if uint8(v.bits) == longMarker {
		return v.longHash()
	}
	return v.bits * hashMultiplier
}

func (v Value) appendNumber(buffer []byte) []byte {
	if v.IsInt() {
		return strconv.AppendInt(buffer, v.Int(), 10)
	}
	return number.AppendFloat(buffer, v.Float())
}

func textSize(length int) int { return length + longTextSize }

func (s *State) text(text string) Value {
	if len(text) > ir.MaxShortString {
		s.allocate(textSize(len(text)))
		return Text(text)
	}
	bits := summary(text)
	if len(text) <= 1 {
		return copyShortText(text, bits)
	}
	recent := &s.recent[bits*hashMultiplier>>(64-recentBits)]
	if recent.bits != bits || len(text) > maxTiny && recent.Str() != text {
		s.used += int64(textSize(len(text)))
		*recent = copyShortText(text, bits)
	}
	return *recent
}

// constant returns a string of the program's text. Short ones are shared by all chunks.
func (s *State) constant(text string) Value {
	if len(text) > ir.MaxShortString {
		return s.text(text)
	}
	value, known := s.constants[text]
	if !known {
		if len(s.constants) >= maxConstants {
			clear(s.constants)
		}
		value = s.text(text)
		s.constants[value.Str()] = value
	}
	return value
}

// String returns a copy of text as a Lua string.
func (t *Thread) String(text string) Value { return t.state.text(text) }

// Bytes returns a copy of bytes as a Lua string.
func (t *Thread) Bytes(bytes []byte) Value { return t.state.text(view(bytes)) }

// BuildString returns the string that fill writes. Fill must not use the thread.
func (t *Thread) BuildString(length int, fill func(out []byte)) Value {
	if length <= ir.MaxShortString {
		out := t.state.slimText[:length]
		fill(out)
		return t.Bytes(out)
	}
	t.state.allocate(textSize(length))
	value, out := newLongText(length)
	fill(out)
	return value
}

// Scratch lends the state's buffer, if no one else has it. KeepScratch gives it back.
func (t *Thread) Scratch() []byte {
	buffer := t.state.scratch
	t.state.scratch = nil
	return buffer
}

// KeepScratch offers a buffer for reuse by Scratch.
func (t *Thread) KeepScratch(buffer []byte) {
	const largestKept = 1 << 20
	if cap(buffer) <= largestKept {
		t.state.scratch = buffer
	}
}
