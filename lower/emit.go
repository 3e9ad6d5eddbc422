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
	instr := b.instrs.New()
	instr.Op, instr.Args, instr.Pos = op, b.operands.List(args...), b.pos
	if b.block != nil {
		b.instrLists.Add(instr)
	}
	return instr
}

// result gives an instruction its one result, and returns that.
func (b *builder) result(instr *ir.Instr, to destination) *ir.Value {
	if to.value == nil {
		to.value = b.newValue()
	}
	instr.Results, instr.Assigns = b.operands.List(to.value), to.assigns
	return to.value
}

// move puts a value in its destination, if it has one, and returns where the value is.
func (b *builder) move(value *ir.Value, to destination) *ir.Value {
	if to.value == nil || to.value == value {
		return value
	}
	return b.result(b.emit(ir.OpMove, value), to)
}

func (b *builder) temporary() destination { return destination{value: b.newValue()} }

// label is a block that may not have been placed yet.
type label struct {
	block   ir.Block
	reached bool // an edge leads to it
}

func (b *builder) terminate(op ir.Op, args []*ir.Value, successors ...*label) *ir.Instr {
	instr := b.emit(op, args...)
	if b.block != nil && len(successors) > 0 {
		b.block.Succs = b.edges.Make(len(successors))
		for i, successor := range successors {
			b.block.Succs[i].To, successor.reached = &successor.block, true
		}
	}
	b.endBlock()
	return instr
}

// endBlock follows a terminator.
func (b *builder) endBlock() {
	if b.block != nil {
		b.block.Instrs, b.block = b.instrLists.Close(0), nil
	}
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
		at.block.ID = b.blockLists.Len()
		b.blockLists.Add(&at.block)
		b.block = &at.block
	}
}
