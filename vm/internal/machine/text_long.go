package machine

import (
	"hash/maphash"
	"sync/atomic"
	"unsafe"
)

// longText is what the value of a long string points at. In a whole string the
// bytes follow it, in a block that Go's collector does not scan. In a part they
// lie within a whole string, so taking most of a string or adding to one need not copy it.
//
// The bytes of a string never change, so states may share it.
type longText struct {
	start uintptr       // the address of the first byte
	hash  atomic.Uint64 // 0 until the string is first used as a key
}

// A part is a long string that keeps another alive, and uses some of its bytes.
type part struct {
	longText
	whole Value
}

const (
	longTextSize = int(unsafe.Sizeof(longText{}))
	partSize     = int(unsafe.Sizeof(part{}))
	// maxSlim is the longest string that is always copied, and that the marker may count twice.
	maxSlim = 256
)

func longValue(text *longText, length int) Value {
	return Value{unsafe.Add(unsafe.Pointer(text), stringTag), uint64(length)<<8 | longMarker}
}

// newLongText returns a whole string, and its bytes, which have to be filled.
func newLongText(length int) (Value, []byte) {
	block := allocateText(longTextSize + length)
	text := (*longText)(unsafe.Pointer(unsafe.SliceData(block)))
	*text = longText{start: uintptr(unsafe.Pointer(text)) + uintptr(longTextSize)}
	return longValue(text, length), block[longTextSize:]
}

func (s *State) newPart(whole Value, offset, length int) Value {
	s.used += int64(partSize)
	made := &part{longText{start: whole.long().start + uintptr(offset)}, whole}
	return longValue(&made.longText, length)
}

func (v Value) isLongString() bool { return uint8(v.bits) == longMarker && v.IsString() }

// isBulky reports whether a value is a string that is worth sharing, and counting exactly once.
func (v Value) isBulky() bool { return v.IsString() && v.stringLength() > maxSlim }

func (v Value) long() *longText { return (*longText)(unsafe.Add(v.pointer, -stringTag)) }

// whole returns the whole string that holds the bytes of a long one, and where they start in it.
func (v Value) whole() (whole Value, offset int) {
	text := v.long()
	if text.start == uintptr(unsafe.Pointer(text))+uintptr(longTextSize) {
		return v, 0
	}
	whole = (*part)(unsafe.Pointer(text)).whole
	return whole, int(text.start - whole.long().start)
}

func (v Value) longHash() uint64 {
	hash := v.long().hash.Load()
	if hash == 0 {
		hash = maphash.String(textSeed, v.Str())
		v.long().hash.Store(hash)
	}
	return hash
}

// Substring returns the bytes of a string from start up to end, counted from 0.
// It shares them if that keeps at most twice as many alive.
func (t *Thread) Substring(text Value, start, end int) Value {
	if length := end - start; length > maxSlim {
		if whole, offset := text.whole(); 2*length >= whole.stringLength() {
			return t.state.newPart(whole, offset+start, length)
		}
		t.Work(length / bytesPerStep)
	}
	return t.String(text.Str()[start:end])
}
