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
		} else if _, ok := dataKey(field.Key, items); !ok {
			return notData
		}
		if inner, isTable := field.Value.(*frontend.Table); isTable {
			innerSize := u.dataSize(inner)
			if innerSize == notData {
				u.coded[inner] = true
				return notData
			}
			size += innerSize
		} else if _, ok := dataConstant(field.Value); !ok {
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
		var datum ir.Datum
		if inner, isTable := field.Value.(*frontend.Table); isTable {
			datum.Table = u.data(inner)
		} else {
			datum.Const, _ = dataConstant(field.Value)
		}
		if field.Key == nil {
			data.Items = append(data.Items, datum)
		} else {
			key, _ := dataKey(field.Key, len(data.Items))
			data.Fields = append(data.Fields, ir.DataField{Key: key, Value: datum})
		}
	}
	return data
}

// dataKey returns a field's key, if that is constant. Data stores its items
// last, so a key must not name one that a constructor has stored by now.
func dataKey(e frontend.Expr, items int) (ir.Constant, bool) {
	literal, ok := e.(*frontend.Literal)
	if !ok {
		return ir.Constant{}, false
	}
	if index, isWhole := literal.Number.AsInteger(); isWhole && literal.Kind == frontend.NumberLiteral {
		return ir.Constant{Kind: ir.ConstInt, Int: index}, index < 1 || index > int64(items-items%ir.MaxGroup)
	}
	return constantOf(literal), literal.Kind != frontend.NilLiteral
}

func dataConstant(e frontend.Expr) (ir.Constant, bool) {
	switch e := e.(type) {
	case *frontend.Literal:
		return constantOf(e), true
	case *frontend.Unary: // -0.0, which is not folded
		if literal, ok := e.Operand.(*frontend.Literal); ok && e.Operator == "-" && literal.Number.IsFloat {
			return ir.Constant{Kind: ir.ConstFloat, Float: -literal.Number.Float}, true
		}
	}
	return ir.Constant{}, false
}
