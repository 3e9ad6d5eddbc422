package lower

import (
	"slices"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower/ir"
)

var unaryOps = map[frontend.Operator]ir.Op{"-": ir.OpNegate, "~": ir.OpBitNot, "#": ir.OpLength, "not": ir.OpNot}

func (b *builder) unary(e *frontend.Unary, to destination) *ir.Value {
	argument := b.operand(e.Operand, destination{})
	b.pos = position(e.Pos)
	instr := b.emit(unaryOps[e.Operator], b.use(argument))
	if instr.Op != ir.OpNot {
		instr.Names = b.names(argument)
	}
	return b.result(instr, to)
}

var binaryOps = map[frontend.Operator]ir.Op{
	"+": ir.OpAdd, "-": ir.OpSub, "*": ir.OpMul, "/": ir.OpDiv, "//": ir.OpFloorDiv, "%": ir.OpMod, "^": ir.OpPow,
	"&": ir.OpBitAnd, "|": ir.OpBitOr, "~": ir.OpBitXor, "<<": ir.OpShiftLeft, ">>": ir.OpShiftRight,
	"==": ir.OpEqual, "~=": ir.OpEqual, "<": ir.OpLess, ">": ir.OpLess, "<=": ir.OpLessEqual, ">=": ir.OpLessEqual,
}

// operation emits a binary operator's instruction, without a result. For "~=" that is the test for equality.
func (b *builder) operation(e *frontend.Binary, left operand) *ir.Instr {
	left = b.settleUpvalue(left)
	right := b.operand(e.Right, destination{})
	b.pos = position(e.Pos)
	instr := b.emit(binaryOps[e.Operator], b.use(left), b.use(right))
	switch {
	case e.Operator == ">" || e.Operator == ">=":
		slices.Reverse(instr.Args)
	case !e.IsComparison():
		instr.Names = b.names(left, right)
	}
	return instr
}

func (b *builder) binary(e *frontend.Binary, left operand, to destination) *ir.Value {
	instr := b.operation(e, left)
	if e.Operator == "~=" {
		instr = b.emit(ir.OpNot, b.result(instr, destination{}))
	}
	return b.result(instr, to)
}

// concat joins from the right, so a long chain starts with its last group.
func (b *builder) concat(e *frontend.Concat, to destination) *ir.Value {
	operands := make([]operand, len(e.Operands))
	for i, part := range e.Operands {
		operands[i] = b.settle(b.operand(part, destination{}))
	}
	b.pos = position(e.Pos)
	for {
		start := max(len(operands)-ir.MaxGroup, 0)
		instr := b.emit(ir.OpConcat)
		instr.Args = b.operands.Make(len(operands) - start)
		for i, o := range operands[start:] {
			instr.Args[i] = o.value
		}
		if instr.Names = b.names(operands[start:]...); start == 0 {
			return b.result(instr, to)
		}
		operands = append(operands[:start], operand{value: b.result(instr, destination{}), name: operands[start].name})
	}
}
