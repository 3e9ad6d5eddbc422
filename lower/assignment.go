package lower

// An assignment reads all that it needs before its first store, and copies only
// what a store would spoil:
//
//	a, b = b, a                     t = move b; b = move a; a = move t
//	t[i], i = x, y                  old = move i; i = move y; set t, old, x

import (
	"slices"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower/ir"
)

// target is where an assignment stores: a variable, or else table[key].
type target struct {
	binding    *frontend.Binding
	table, key operand
}

func (b *builder) target(e frontend.Expr) target {
	var t target
	switch e := e.(type) {
	case *frontend.Name:
		t.binding = e.Binding
	case *frontend.Index:
		t.table, t.key = b.tableAndKey(e, b.operand(e.Object, destination{}))
	}
	return t
}

// targetRegister returns the register that a target is, if it is one.
func (b *builder) targetRegister(t target) *ir.Value {
	if t.binding == nil {
		return nil
	}
	return b.register(t.binding)
}

func (b *builder) store(t target, value *ir.Value, pos ir.Pos) {
	b.pos = pos
	if t.binding != nil {
		b.write(t.binding, value)
		return
	}
	b.emit(ir.OpSet, b.use(t.table), b.use(t.key), value).Names = b.names(t.table)
}

func (b *builder) assignOne(t target, e frontend.Expr, pos ir.Pos) {
	if register := b.targetRegister(t); register != nil {
		b.operand(e, destination{value: register, assigns: true})
		return
	}
	b.store(t, b.value(e), pos)
}

// assign evaluates the targets, then the values, and stores from right to left.
func (b *builder) assign(targetList, list []frontend.Expr, pos ir.Pos) {
	if len(targetList) == 1 && len(list) == 1 {
		b.assignOne(b.target(targetList[0]), list[0], pos)
		return
	}
	targets := b.targets(targetList)
	if registers := b.distinctRegisters(targets); registers != nil && len(list) == 1 && frontend.IsMultiple(list[0]) {
		b.several(list[0], registers, true)
		return
	}
	early := min(len(targets), len(list)-1) // the values before the last expression
	values := make([]*ir.Value, early, len(targets))
	for i := range values {
		values[i] = b.value(list[i])
		if slices.ContainsFunc(targets[i+1:], func(t target) bool { return b.targetRegister(t) == values[i] }) {
			values[i] = b.move(values[i], b.temporary())
		}
	}
	if len(list) == len(targets) {
		b.assignOne(targets[early], list[early], pos)
	} else {
		values = append(values, b.temporaries(len(targets)-early)...)
		b.fill(values[early:], list[early:])
	}
	for i, value := range slices.Backward(values) {
		b.store(targets[i], value, pos)
	}
}

// targets evaluates the left side. In "t[i], i = ..." the store to i comes
// first, so the index gets a copy of the old value.
func (b *builder) targets(list []frontend.Expr) []target {
	targets := make([]target, len(list))
	for i, e := range list {
		targets[i] = b.target(e)
		binding := targets[i].binding
		if binding == nil {
			continue
		}
		var old *ir.Value
		for j := range targets[:i] {
			for _, part := range []*operand{&targets[j].table, &targets[j].key} {
				if part.unread != binding {
					continue
				}
				if old == nil {
					old = b.read(binding, b.temporary())
				}
				part.value, part.unread = old, nil
			}
		}
	}
	return targets
}

// distinctRegisters returns the targets' registers, or nil unless each is a different one.
func (b *builder) distinctRegisters(targets []target) []*ir.Value {
	var registers []*ir.Value
	for _, t := range targets {
		register := b.targetRegister(t)
		if register == nil || slices.Contains(registers, register) {
			return nil
		}
		registers = append(registers, register)
	}
	return registers
}
