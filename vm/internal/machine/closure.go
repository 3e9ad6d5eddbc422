package machine

import (
	"unsafe"

	"github.com/neap-lua/neap/codegen/bytecode"
)

// closure is followed in memory by a *Value for each upvalue.
type closure struct {
	function *function
	header
}

func closureWith[Cells any]() *closure {
	return &new(struct {
		closure
		_ Cells
	}).closure
}

func allocateClosure(cells int) *closure {
	switch {
	case cells <= 1:
		return closureWith[[1]*Value]()
	case cells <= 2:
		return closureWith[[2]*Value]()
	case cells <= 4:
		return closureWith[[4]*Value]()
	case cells <= 6:
		return closureWith[[6]*Value]()
	case cells <= 10:
		return closureWith[[10]*Value]()
	case cells <= 22:
		return closureWith[[22]*Value]()
	case cells <= 62:
		return closureWith[[62]*Value]()
	}
	return closureWith[[255]*Value]()
}

func closureSize(cells int) int { return int(unsafe.Sizeof(closure{})) + 8*cells }

func (s *State) newClosure(fn *function, cells int) *closure {
	c := allocateClosure(cells)
	c.function = fn
	s.used += int64(closureSize(cells))
	return c
}

func (c *closure) value() Value { return reference(unsafe.Pointer(c), closureTag) }

func (c *closure) cells() []*Value {
	count := len(c.function.prototype.Upvalues)
	return unsafe.Slice(c.cell(0), count)
}

func cellValue(cell *Value) Value { return reference(unsafe.Pointer(cell), cellTag) }

func (t *Thread) newCell(target, content *Value) {
	t.state.used += valueSize
	*target = cellValue(new(*content))
}

// enclose runs a Closure.
func (t *Thread) enclose(in *bytecode.Word, base unsafe.Pointer, fn *function) {
	index := word(in, 1)
	if fn.children[index] == nil {
		fn.children[index] = t.state.newFunction(fn.prototype.Children[index], fn.chunk)
	}
	made := t.state.newClosure(fn.children[index], int(in.B))
	for i := range in.B {
		if source := word(in, 2+int(i)); source < 0 {
			*made.cell(i) = *running(base).cell(uint8(^source))
		} else {
			*made.cell(i) = far(base, source).cell()
		}
	}
	*at(base, in.A) = made.value()
}
