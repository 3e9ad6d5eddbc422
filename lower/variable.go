package lower

import (
	"slices"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower/ir"
)

// local is what a binding became. Both fields are nil for an _ENV that cannot change.
type local struct {
	variable *ir.Variable
	register *ir.Value // in the owner: the value, or the cell
}

// scoped is a variable in scope, which needs attention when the scope ends.
type scoped struct {
	level  int       // as frontend.Binding.Level
	keep   *ir.Value // nil for a loop's hidden value
	closes *ir.Value // the value to close, if any
}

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

// register returns the register that holds a variable's value here, if one does.
func (b *builder) register(binding *frontend.Binding) *ir.Value {
	if binding.Owner != b.node || b.inCell(binding) {
		return nil
	}
	return b.locals[binding.ID].register
}

// initial creates a variable, and returns the register to compute its first value in.
func (b *builder) initial(binding *frontend.Binding) *ir.Value {
	register := b.newValue()
	register.Variable = b.variables.Put(ir.Variable{
		Name: binding.Name, Pos: position(binding.Pos), Owner: b.function,
		Mode: b.captureMode(binding), Reassigned: binding.Assigned, Outermost: binding.Outermost,
	})
	b.locals[binding.ID] = local{variable: register.Variable, register: register}
	if b.inCell(binding) {
		return b.newValue()
	}
	return register
}

// declare brings a variable into scope, given the register from initial once that is set.
func (b *builder) declare(binding *frontend.Binding, value *ir.Value) {
	local := b.locals[binding.ID]
	if b.inCell(binding) {
		instr := b.emit(ir.OpNewCell, value)
		instr.Variable = local.variable
		b.result(instr, destination{value: local.register})
	}
	entry := scoped{level: binding.Level, keep: local.register}
	if binding.Attribute == frontend.Close {
		entry.closes = b.markClose(value, binding.Name)
	}
	b.scope = append(b.scope, entry)
}

func (b *builder) markClose(value *ir.Value, name string) *ir.Value {
	b.emit(ir.OpMarkClose, value).Names = []ir.Name{{Kind: "local", Text: name}}
	return value
}

// leave emits the end of the variables in scope from the given index on, for one way out.
func (b *builder) leave(depth int) {
	for _, entry := range slices.Backward(b.scope[depth:]) {
		if entry.closes != nil {
			b.emit(ir.OpClose, entry.closes)
		}
	}
	b.keep(b.scope[depth:])
}

func (b *builder) keep(entries []scoped) {
	if b.block == nil || len(entries) == 0 {
		return
	}
	start := b.operands.Len()
	for _, entry := range entries {
		if entry.keep != nil {
			b.operands.Add(entry.keep)
		}
	}
	if b.operands.Len() > start {
		b.emit(ir.OpKeep).Args = b.operands.Close(start)
	}
}

// endScope leaves the variables from the given index on, and forgets them.
func (b *builder) endScope(depth int) {
	b.leave(depth)
	b.scope = b.scope[:depth]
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

func (b *builder) read(binding *frontend.Binding, to destination) *ir.Value {
	if !b.inCell(binding) {
		return b.holder(binding, to)
	}
	instr := b.emit(ir.OpCellGet, b.holder(binding, destination{}))
	instr.Variable = b.locals[binding.ID].variable
	return b.result(instr, to)
}

func (b *builder) write(binding *frontend.Binding, value *ir.Value) {
	if register := b.register(binding); register != nil {
		b.move(value, destination{value: register, assigns: true})
		return
	}
	b.emit(ir.OpCellSet, b.holder(binding, destination{}), value).Variable = b.locals[binding.ID].variable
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
