package lower

import (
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
		result.value = b.move(b.constant(e), to)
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
		result = b.logical(e, to)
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

// setConstant fills in a zero constant. Copying one that was just built is several times slower.
func setConstant(c *ir.Constant, literal *frontend.Literal) {
	switch {
	case literal.Kind == frontend.StringLiteral:
		c.Kind, c.Text = ir.ConstString, literal.Text
	case literal.Kind == frontend.TrueLiteral:
		c.Kind = ir.ConstTrue
	case literal.Kind == frontend.FalseLiteral:
		c.Kind = ir.ConstFalse
	case literal.Kind == frontend.NilLiteral:
	case literal.Number.IsFloat:
		c.Kind, c.Float = ir.ConstFloat, literal.Number.Float
	default:
		c.Kind, c.Int = ir.ConstInt, literal.Number.Int
	}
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
