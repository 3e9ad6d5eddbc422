package stdlib

import (
	"strconv"

	"github.com/neap-lua/neap/internal/number"
	"github.com/neap-lua/neap/vm/internal/machine"
)

// builder gathers the bytes of a string within the state's limits.
type builder struct {
	t     *machine.Thread
	bytes []byte
	// ballast stands for a large buffer on the stack, where the state can count it.
	ballast *machine.Native
}

func newBuilder(t *machine.Thread) builder { return builder{t: t, bytes: t.Scratch()[:0]} }

// hold and release go around whatever may run Lua code, so that nested builders add up against the memory limit.
func (b *builder) hold() {
	if b.ballast != nil {
		b.t.Push(b.ballast.Value())
	}
}

func (b *builder) release() {
	if b.ballast != nil {
		b.t.Pop()
	}
}

// text returns what tostring does.
func (b *builder) text(value machine.Value) machine.Value {
	b.hold()
	value = b.t.ToString(value)
	b.release()
	return value
}

// reserve makes room to append count bytes directly.
func (b *builder) reserve(count int) {
	if count > cap(b.bytes)-len(b.bytes) {
		b.grow(count)
	}
}

func (b *builder) grow(count int) {
	size := max(len(b.bytes)+count, 2*cap(b.bytes), 256)
	const leastCounted = 4 << 10
	if b.t.Charge(size); size >= leastCounted {
		b.ballast = &machine.Native{Upvalues: []machine.Value{}, Weight: size}
	}
	b.t.Work(size / bytesPerStep)
	b.bytes = append(make([]byte, 0, size), b.bytes...)
}

func (b *builder) add(text string) {
	b.reserve(len(text))
	b.bytes = append(b.bytes, text...)
}

func (b *builder) addBytes(text []byte) {
	b.reserve(len(text))
	b.bytes = append(b.bytes, text...)
}

// addValue appends a string or a number, and reports whether the value was one.
func (b *builder) addValue(value machine.Value) bool {
	const longestNumber = 24
	switch {
	case value.IsString():
		b.add(value.Str())
	case value.IsInt():
		b.reserve(longestNumber)
		b.bytes = strconv.AppendInt(b.bytes, value.Int(), 10)
	case value.IsFloat():
		b.reserve(longestNumber)
		b.bytes = number.AppendFloat(b.bytes, value.Float())
	default:
		return false
	}
	return true
}

func (b *builder) addZeros(count int) {
	b.reserve(count)
	b.bytes = append(b.bytes, make([]byte, count)...)
}

// finish returns the string, and ends the builder's use.
func (b *builder) finish() machine.Value {
	b.t.Work(len(b.bytes) / bytesPerStep)
	value := b.t.Bytes(b.bytes)
	b.discard()
	return value
}

func (b *builder) discard() { b.t.KeepScratch(b.bytes) }
