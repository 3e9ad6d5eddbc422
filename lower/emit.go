package lower

import "github.com/neap-lua/neap/lower/ir"

// destination says where a result goes. The zero value asks for any operand.
type destination struct {
	value *ir.Value
	// assigns says that value is a variable in scope. The expression may read it,
	// so only its last step may write it.
	assigns bool
}

// emit appends an instruction without results. In unreachable code it goes nowhere.
func (b *builder) emit(op ir.Op, args ...*ir.Value) *ir.Instr {
	instr := &ir.Instr{Op: op, Args: args, Pos: b.pos}
	if b.block != nil {
		b.block.Instrs = append(b.block.Instrs, instr)
	}
	return instr
}

// result gives an instruction its one result, and returns that.
func (b *builder) result(instr *ir.Instr, to destination) *ir.Value {
	if to.value == nil {
		to.value = b.function.NewValue()
	}
	instr.Results, instr.Assigns = []*ir.Value{to.value}, to.assigns
	return to.value
}

// move puts a value in its destination, if it has one, and returns where the value is.
func (b *builder) move(value *ir.Value, to destination) *ir.Value {
	if to.value == nil || to.value == value {
		return value
	}
	return b.result(b.emit(ir.OpMove, value), to)
}

func (b *builder) temporary() destination { return destination{value: b.function.NewValue()} }

// label is a block that may not have been placed yet.
type label struct {
	block   ir.Block
	reached bool // an edge leads to it
}

func (b *builder) terminate(op ir.Op, args []*ir.Value, successors ...*label) *ir.Instr {
	instr := b.emit(op, args...)
	if b.block != nil && len(successors) > 0 {
		b.block.Succs = make([]ir.Edge, len(successors))
		for i, successor := range successors {
			b.block.Succs[i].To, successor.reached = &successor.block, true
		}
	}
	b.block = nil
	return instr
}

func (b *builder) jump(to *label) {
	if b.block != nil {
		b.terminate(ir.OpJump, nil, to)
	}
}

func (b *builder) branch(condition *ir.Value, ifTrue, ifFalse *label) {
	switch {
	case condition.Const == nil:
		b.terminate(ir.OpBranch, []*ir.Value{condition}, ifTrue, ifFalse)
	case condition.Type.Is(ir.TypeFalsy):
		b.jump(ifFalse)
	default:
		b.jump(ifTrue)
	}
}

// place continues at a label, falling into it from the code before.
func (b *builder) place(at *label) {
	b.jump(at)
	if at.reached {
		at.block.ID = len(b.function.Blocks)
		b.function.Blocks = append(b.function.Blocks, &at.block)
		b.block = &at.block
	}
}
