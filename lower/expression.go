package lower

import (
	"slices"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower/ir"
)

// operand is an evaluated expression, or a variable that has yet to be read.
//
// PUC Lua's operators take a local straight from its register, so in
// "x + f()" they see what f stored in x. Reading late keeps that order for a
// local that lives in a cell here.
type operand struct {
	value  *ir.Value         // nil if unread
	unread *frontend.Binding // nil if read
	name   ir.Name
}

// use returns the value of an operand, reading it now if that is still to do.
func (b *builder) use(o operand) *ir.Value {
	if o.unread != nil {
		return b.read(o.unread, destination{})
	}
	return o.value
}

// settle reads an operand now, so that it holds the value of this moment.
func (b *builder) settle(o operand) operand { return operand{value: b.use(o), name: o.name} }

// settleUpvalue reads an operand now unless it is a local.
func (b *builder) settleUpvalue(o operand) operand {
	if o.unread != nil && o.unread.Owner != b.node {
		return b.settle(o)
	}
	return o
}

// value evaluates an expression to a constant or a register.
func (b *builder) value(e frontend.Expr) *ir.Value { return b.use(b.operand(e, destination{})) }

// operand evaluates an expression to one value. Given no destination, it leaves a variable unread.
func (b *builder) operand(e frontend.Expr, to destination) operand {
	base := len(b.spine)
	for left := frontend.Left(e); left != nil; left = frontend.Left(e) {
		b.spine = append(b.spine, e)
		e = left
	}
	if len(b.spine) == base {
		return b.leaf(e, to)
	}
	result := b.leaf(e, destination{})
	for len(b.spine) > base {
		link, linkTo := b.spine[len(b.spine)-1], destination{}
		if b.spine = b.spine[:len(b.spine)-1]; len(b.spine) == base {
			linkTo = to
		}
		switch link := link.(type) {
		case *frontend.Index:
			result = b.index(link, result, linkTo)
		case *frontend.Call:
			result = operand{value: b.result(b.call(link, result).emit(b), linkTo)}
		case *frontend.Binary:
			result = operand{value: b.binary(link, result, linkTo)}
		}
	}
	return result
}

// leaf evaluates an expression that has no Left.
func (b *builder) leaf(e frontend.Expr, to destination) operand {
	var result operand
	switch e := e.(type) {
	case *frontend.Literal:
		result.value = b.move(b.constant(constantOf(e)), to)
		if e.Kind == frontend.StringLiteral {
			result.name = ir.Name{Kind: "constant", Text: e.Text}
		}
	case *frontend.Name:
		return b.variable(e.Binding, to)
	case *frontend.Paren:
		return b.settleUpvalue(b.operand(e.Inner, to))
	case *frontend.Vararg:
		result.value = b.result(b.emit(ir.OpUnpack, b.function.Varargs), to)
	case *frontend.Unary:
		result.value = b.unary(e, to)
	case *frontend.Logical:
		result.value = b.logical(e, to)
	case *frontend.Concat:
		result.value = b.concat(e, to)
	case *frontend.Table:
		result.value = b.table(e, to)
	case *frontend.Function:
		result.value = b.closure(e, to)
	}
	return result
}

func (b *builder) variable(binding *frontend.Binding, to destination) operand {
	name := ir.Name{Kind: "upvalue", Text: binding.Name}
	if binding.Owner == b.node {
		name.Kind = "local"
	}
	if to.value == nil {
		return operand{unread: binding, name: name}
	}
	return operand{value: b.read(binding, to), name: name}
}

func constantOf(literal *frontend.Literal) ir.Constant {
	switch {
	case literal.Kind == frontend.StringLiteral:
		return ir.Constant{Kind: ir.ConstString, Text: literal.Text}
	case literal.Kind == frontend.TrueLiteral:
		return ir.Constant{Kind: ir.ConstTrue}
	case literal.Kind == frontend.FalseLiteral:
		return ir.Constant{Kind: ir.ConstFalse}
	case literal.Kind == frontend.NilLiteral:
		return ir.Constant{}
	case literal.Number.IsFloat:
		return ir.Constant{Kind: ir.ConstFloat, Float: literal.Number.Float}
	}
	return ir.Constant{Kind: ir.ConstInt, Int: literal.Number.Int}
}

// names returns what error messages call some operands, without the nameless ones at the end.
func (b *builder) names(operands ...operand) []ir.Name {
	for len(operands) > 0 && operands[len(operands)-1].name.Kind == "" {
		operands = operands[:len(operands)-1]
	}
	list := b.nameLists.Make(len(operands))
	for i, o := range operands {
		list[i] = o.name
	}
	return list
}

// tableAndKey evaluates the key of an Index. An upvalue that is indexed by a
// short string stays unread like a local, and any other is read after the key.
func (b *builder) tableAndKey(e *frontend.Index, table operand) (operand, operand) {
	key := b.settleUpvalue(b.operand(e.Key, destination{}))
	b.pos = position(e.Pos)
	if _, isShort := shortString(e.Key); !isShort {
		table = b.settleUpvalue(table)
	}
	return table, key
}

func shortString(e frontend.Expr) (string, bool) {
	literal, ok := e.(*frontend.Literal)
	if !ok || literal.Kind != frontend.StringLiteral || len(literal.Text) > ir.MaxShortString {
		return "", false
	}
	return literal.Text, true
}

func (b *builder) index(e *frontend.Index, table operand, to destination) operand {
	table, key := b.tableAndKey(e, table)
	instr := b.emit(ir.OpGet, b.use(table), b.use(key))
	instr.Names = b.names(table)
	return operand{value: b.result(instr, to), name: fieldName(table.name, instr.Args[1].Const)}
}

// fieldName returns what error messages call the result of an index. The key is nil unless constant.
func fieldName(table ir.Name, key *ir.Constant) ir.Name {
	const maxNamedIndex = 255
	name := ir.Name{Kind: "field", Text: "?"}
	switch {
	case key != nil && key.Kind == ir.ConstInt && key.Int >= 0 && key.Int <= maxNamedIndex:
		name.Text = "integer index"
		return name
	case key != nil && key.Kind == ir.ConstString:
		name.Text = key.Text
	}
	if table.Text == frontend.EnvName && (table.Kind == "local" || table.Kind == "upvalue") {
		name.Kind = "global"
	}
	return name
}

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
