package lower

// A function becomes code and a context, which holds what it captures:
//
//	local function counter(step)     counter(step):
//	  local count = 0                  count = newcell 0
//	  return function()                return closure f (count, step)
//	    count = count + step         f():
//	  end                              cell = capture 0
//	end                                cellset cell, (add (cellget cell), (capture 1))
//
// The frontend has found the captures, so this only rewrites. Contexts are flat: a
// function captures what its inner functions need, and hands that on to them.

import (
	"slices"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower/ir"
)

// captureMode decides how closures reach a variable. They have to see each
// other's stores, so the choice is made once per variable, never per closure.
func (u *unit) captureMode(binding *frontend.Binding) ir.CaptureMode {
	switch {
	case !binding.Captured:
		return ir.NotCaptured
	case binding.AssignedAfterCapture || u.chunk.SharedUpvalues:
		return ir.CaptureCell
	case binding.CapturedByOthers:
		return ir.CaptureCopy
	}
	return ir.CaptureSelf
}

func (u *unit) inCell(binding *frontend.Binding) bool {
	variable := u.locals[binding.ID].variable
	return variable != nil && variable.Mode == ir.CaptureCell
}

// isSelf reports whether a variable always holds the running closure of a function.
func (u *unit) isSelf(binding *frontend.Binding, function *frontend.Function) bool {
	return binding.Function == function && !u.inCell(binding)
}

// holder returns a variable's value, or its cell if it has one.
func (b *builder) holder(binding *frontend.Binding, to destination) *ir.Value {
	local := b.locals[binding.ID]
	switch {
	case binding.Owner == b.node:
		return b.move(local.register, to)
	case local.variable == nil:
		return b.result(b.emit(ir.OpGlobals), to)
	case b.isSelf(binding, b.node):
		return b.move(b.function.Self, to)
	}
	instr := b.emit(ir.OpCapture, b.function.Self)
	instr.Index, instr.Function, instr.Variable = slices.Index(b.function.Captures, local.variable), b.function, local.variable
	return b.result(instr, to)
}

// closure emits the making of a closure. Its body is lowered after this function's.
func (b *builder) closure(node *frontend.Function, to destination) *ir.Value {
	inner := &ir.Function{
		Chunk: b.chunk, Parent: b.function, Name: node.Name, Pos: position(node.First), LastLine: node.Last.Line,
		Captures: make([]*ir.Variable, 0, len(node.Upvalues)),
	}
	b.waiting[inner], b.pos = node, inner.Pos
	start := b.operands.Len()
	for _, binding := range node.Upvalues {
		if variable := b.locals[binding.ID].variable; variable != nil && !b.isSelf(binding, node) {
			inner.Captures = append(inner.Captures, variable)
			b.operands.Add(b.holder(binding, destination{}))
		}
	}
	instr := b.emit(ir.OpClosure)
	instr.Args, instr.Function = b.operands.Close(start), inner
	return b.result(instr, to)
}
