package lower

// A large constructor that holds only constants becomes data, not instructions:
//
//	local t = {{x = 1}, {x = 2}, ...}        t = datatable {{x = 1}, {x = 2}, ...}
//
// dataSize finds out whether it can, and data then converts it.

import (
	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower/ir"
)

// notData is the size of a constructor that holds more than constants.
const notData = -1

// dataSize returns the number of values in a constructor at any depth, or notData.
func (u *unit) dataSize(e *frontend.Table) int {
	if u.coded[e] {
		return notData
	}
	size, items := len(e.Fields), 0
	for _, field := range e.Fields {
		if field.Key == nil {
			items++
		} else if !isDataKey(field.Key, items) {
			return notData
		}
		if inner, isTable := field.Value.(*frontend.Table); isTable {
			innerSize := u.dataSize(inner)
			if innerSize == notData {
				if u.coded == nil {
					u.coded = map[*frontend.Table]bool{}
				}
				u.coded[inner] = true
				return notData
			}
			size += innerSize
		} else if literalOf(field.Value) == nil {
			return notData
		}
	}
	return size
}

func (u *unit) data(e *frontend.Table) *ir.TableData {
	items := 0
	for _, field := range e.Fields {
		if field.Key == nil {
			items++
		}
	}
	data := u.tables.Put(ir.TableData{Fields: u.fields.Make(len(e.Fields) - items)[:0], Items: u.items.Make(items)[:0]})
	for _, field := range e.Fields {
		var datum *ir.Datum
		if field.Key == nil {
			data.Items = data.Items[:len(data.Items)+1]
			datum = &data.Items[len(data.Items)-1]
		} else {
			data.Fields = data.Fields[:len(data.Fields)+1]
			keyed := &data.Fields[len(data.Fields)-1]
			setKey(&keyed.Key, field.Key.(*frontend.Literal))
			datum = &keyed.Value
		}
		if inner, isTable := field.Value.(*frontend.Table); isTable {
			datum.Table = u.data(inner)
		} else {
			setConstant(&datum.Const, literalOf(field.Value))
		}
	}
	return data
}

// isDataKey reports whether a key is constant. Data stores its items last, so a
// key must not name one that a constructor has stored by now.
func isDataKey(e frontend.Expr, items int) bool {
	literal, ok := e.(*frontend.Literal)
	if !ok || literal.Kind == frontend.NilLiteral {
		return false
	}
	index, isWhole := wholeNumber(literal)
	return !isWhole || index < 1 || index > int64(items-items%ir.MaxGroup)
}

func setKey(key *ir.Constant, literal *frontend.Literal) {
	if index, isWhole := wholeNumber(literal); isWhole {
		key.Kind, key.Int = ir.ConstInt, index
	} else {
		setConstant(key, literal)
	}
}

func wholeNumber(literal *frontend.Literal) (int64, bool) {
	if literal.Kind != frontend.NumberLiteral {
		return 0, false
	}
	return literal.Number.AsInteger()
}

// literalOf returns the value of an expression if it is constant, and otherwise nil.
func literalOf(e frontend.Expr) *frontend.Literal {
	switch e := e.(type) {
	case *frontend.Literal:
		return e
	case *frontend.Unary: // -0.0, which is not folded
		if literal, ok := e.Operand.(*frontend.Literal); ok && e.Operator == "-" && literal.Number.IsFloat {
			negated := *literal
			negated.Number.Float = -literal.Number.Float
			return &negated
		}
	}
	return nil
}
