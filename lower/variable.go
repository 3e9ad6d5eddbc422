package lower

import (
	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower/ir"
)

// local is what a binding became. Both fields are nil for an _ENV that cannot change.
type local struct {
	variable *ir.Variable
	register *ir.Value // in the owner: the value, or the cell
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

func (b *builder) local(s *frontend.Local) {
	bindings, list := s.Variables, s.Values
	if last := len(bindings) - 1; bindings[last].Constant != nil {
		bindings, list = bindings[:last], list[:last]
	}
	registers := b.initials(bindings)
	b.fill(registers, list)
	b.pos.Line = s.Last.Line
	b.declareAll(bindings, registers)
}

func (b *builder) initials(bindings []*frontend.Binding) []*ir.Value {
	registers := b.operands.Make(len(bindings))
	for i, binding := range bindings {
		registers[i] = b.initial(binding)
	}
	return registers
}

func (b *builder) declareAll(bindings []*frontend.Binding, registers []*ir.Value) {
	for i, binding := range bindings {
		b.declare(binding, registers[i])
	}
}

func (b *builder) localFunction(s *frontend.LocalFunction) {
	binding := &s.Variable
	register := b.initial(binding)
	if b.inCell(binding) {
		b.declare(binding, ir.Nil())
		b.write(binding, b.closure(&s.Function, destination{value: register}))
		return
	}
	b.declare(binding, b.closure(&s.Function, destination{value: register}))
}
