package stdlib

import (
	"unsafe"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// NewClosure returns a function that keeps some values alive, and holds some bytes besides.
func NewClosure(t *machine.Thread, call machine.Func, bytes int, kept ...machine.Value) machine.Value {
	const closureSize = 96
	if kept == nil {
		kept = []machine.Value{} // or it would be a permanent function, which is not counted
	}
	closure := &machine.Native{Call: call, Upvalues: kept, Weight: closureSize + bytes + len(kept)*int(unsafe.Sizeof(kept[0]))}
	t.Charge(int(unsafe.Sizeof(*closure)) + closure.Weight)
	return closure.Value()
}
