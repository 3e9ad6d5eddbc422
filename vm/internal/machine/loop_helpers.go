package machine

import (
	"unsafe"

	"github.com/neap-lua/neap/codegen/bytecode"
)

// Everything here is small enough to be inlined into the loop, and checks no
// bounds: the bytecode verifier has proved each operand to be in range.

const (
	valueSize = 16
	wordSize  = 4
)

// Tags need 8-byte alignment, so this fails to compile on a 32-bit target.
var _ [valueSize]byte = [unsafe.Sizeof(Value{})]byte{}

func at(values unsafe.Pointer, index uint8) *Value {
	return (*Value)(unsafe.Add(values, uintptr(index)*valueSize))
}

func far(values unsafe.Pointer, index int32) *Value {
	return (*Value)(unsafe.Add(values, int(index)*valueSize))
}

// word returns the large operand that lies n words after the start of an instruction.
func word(in *bytecode.Word, n int) int32 {
	return *(*int32)(unsafe.Add(unsafe.Pointer(in), n*wordSize))
}

func advance(pc unsafe.Pointer, words int32) unsafe.Pointer {
	return unsafe.Add(pc, int(words)*wordSize)
}

// jump returns the target of the instruction that ends at pc.
func jump(pc unsafe.Pointer) unsafe.Pointer {
	return unsafe.Add(pc, int(*(*int32)(unsafe.Add(pc, -wordSize)))*wordSize)
}

// listed returns the value that a word of an instruction's list stands for.
func listed(operand int32, base unsafe.Pointer, fn *function) *Value {
	if operand < 0 {
		return far(fn.constants, ^operand)
	}
	return far(base, operand)
}

// running returns the closure whose registers start at base.
func running(base unsafe.Pointer) *closure {
	return (*closure)(unsafe.Add((*Value)(unsafe.Add(base, -valueSize)).pointer, -closureTag))
}

func (t *Thread) address(slot int32) unsafe.Pointer {
	return unsafe.Add(unsafe.Pointer(unsafe.SliceData(t.stack)), int(slot)*valueSize)
}

func (t *Thread) slot(slot int32) *Value {
	return (*Value)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(t.stack)), int(slot)*valueSize))
}

func (t *Thread) slotOf(v *Value) int32 {
	return int32((uintptr(unsafe.Pointer(v)) - uintptr(unsafe.Pointer(unsafe.SliceData(t.stack)))) / valueSize)
}

func (t *Thread) values(first, count int32) []Value { return t.stack[first : first+count] }

func (t *Thread) frame() *frame { return *(**frame)(unsafe.Pointer(&t.topFrame)) }

func (f *frame) above() *frame { return (*frame)(unsafe.Add(unsafe.Pointer(f), frameSize)) }

func (f *frame) below() *frame {
	return (*frame)(unsafe.Add(unsafe.Pointer(f), -int(frameSize)))
}

// The frame's function keeps the code alive, so pc need not be a pointer there.
func (f *frame) save(pc unsafe.Pointer) { f.pc = uintptr(pc) }
func (f *frame) resume() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&f.pc)) }

func (fn *function) cache(index int32) *fieldCache {
	return (*fieldCache)(unsafe.Add(fn.caches, uintptr(index)*unsafe.Sizeof(fieldCache{})))
}

func (c *closure) cell(index uint8) **Value {
	return (**Value)(unsafe.Add(unsafe.Pointer(c), unsafe.Sizeof(closure{})+uintptr(index)*unsafe.Sizeof(c)))
}

func (v *Value) holdInt() bool    { return uintptr(v.pointer) == intTag }
func (v *Value) holdFloat() bool  { return uintptr(v.pointer) == floatTag }
func (v *Value) asInt() int64     { return int64(v.bits) }
func (v *Value) asFloat() float64 { return *(*float64)(unsafe.Pointer(&v.bits)) }

// fitsFloat reports whether an integer is sure to convert to a float exactly.
func (v *Value) fitsFloat() bool { return v.bits+1<<53 <= 1<<54 }

func (v *Value) setInt(i int64) {
	v.pointer = unsafe.Add(nil, intTag)
	v.bits = uint64(i)
}

func (v *Value) setFloat(f float64) {
	v.pointer = unsafe.Add(nil, floatTag)
	*(*float64)(unsafe.Pointer(&v.bits)) = f
}

func (v *Value) setBool(b bool) {
	*v = Value{pointer: unsafe.Add(nil, falseTag+uintptr(*(*uint8)(unsafe.Pointer(&b)))*(trueTag-falseTag))}
}

// hashesByBits is false for floats, which may have to become integers, and for long strings.
func (v *Value) hashesByBits() bool {
	return uint8(v.bits) != longMarker && uintptr(v.pointer) != floatTag
}

// isTiny reports whether the value is a string whose bits are all there is to it.
func (v *Value) isTiny() bool {
	return uintptr(v.pointer)&tagMask == stringTag && uint8(v.bits) <= maxTiny
}
