package cgen

import (
	"fmt"
	"math"
	"strconv"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
)

// form is how C holds the values of a type.
type form struct {
	cType  string // as it stands before a name
	box    string // the function that makes a Value of it
	member string // where a Value has it
}

var (
	valueForm  = &form{cType: "Value "}
	boolForm   = &form{"bool ", "rt_bool", ""}
	intForm    = &form{"int64_t ", "rt_int", "integer"}
	floatForm  = &form{"double ", "rt_float", "number"}
	tableForm  = &form{"Table *", "rt_table", "table"}
	stringForm = &form{"String *", "rt_string", "string"}

	forms = map[ir.Type]*form{
		ir.TypeBool: boolForm, ir.TypeFalse: boolForm, ir.TypeTrue: boolForm, ir.TypeInt: intForm,
		ir.TypeFloat: floatForm, ir.TypeTable: tableForm, ir.TypeString: stringForm,
		ir.TypeClosure:       {"Closure *", "rt_function", "closure"},
		ir.TypeLightFunction: {"Closure *", "rt_light", "closure"},
		ir.TypeCell:          {"Cell *", "rt_cell", "cell"},
		ir.TypeSlot:          {"Value *", "rt_slot_pointer", "pointer"},
	}

	kindForms = [...]*form{
		primitive.Value: valueForm, primitive.Int: intForm, primitive.Float: floatForm,
		primitive.Bool: boolForm, primitive.Table: tableForm, primitive.String: stringForm,
	}
)

func formOf(t ir.Type) *form {
	if found := forms[t]; found != nil {
		return found
	}
	return valueForm
}

// convert changes an expression's form. The value is known to fit the new one.
func convert(expression string, from, to *form) string {
	if from == to || from.cType == to.cType {
		return expression
	}
	if from != valueForm {
		expression = call(from.box, expression)
	}
	switch to {
	case valueForm:
		return expression
	case boolForm:
		return call("rt_is_truthy", expression)
	default:
		return expression + ".as." + to.member
	}
}

// operand spells a value in a form.
func (u *unit) operand(value *ir.Value, to *form) string {
	if value.Const == nil {
		return convert(local(value.Variable, value.ID), formOf(value.Type), to)
	}
	return convert(u.literal(value.Const), formOf(value.Type), to)
}

func (u *unit) boxed(value *ir.Value) string { return u.operand(value, valueForm) }

// number spells a number of either kind as a double.
func (b *body) number(value *ir.Value) string {
	if b.hasFloat[value] {
		return floatOf(value)
	}
	switch value.Type {
	case ir.TypeFloat:
		return b.operand(value, floatForm)
	case ir.TypeInt:
		return "(double)" + b.operand(value, intForm)
	default:
		return call("rt_to_float", b.boxed(value))
	}
}

// floatOf names the variable that has a parameter of either kind of number as a double too.
// A sum that starts as the integer 0 then stays in a floating-point register.
func floatOf(param *ir.Value) string { return local(param.Variable, param.ID) + "f" }

// closure spells a function as a pointer to its context.
func (u *unit) closure(value *ir.Value) string { return u.operand(value, forms[ir.TypeClosure]) }

func (u *unit) literal(c *ir.Constant) string {
	switch c.Kind {
	case ir.ConstFalse, ir.ConstTrue:
		return strconv.FormatBool(c.Kind == ir.ConstTrue)
	case ir.ConstInt:
		if c.Int == math.MinInt64 {
			return "INT64_MIN"
		}
		return strconv.FormatInt(c.Int, 10)
	case ir.ConstFloat:
		return floatLiteral(c.Float)
	case ir.ConstString:
		return fmt.Sprintf("data.strings[%d %s]", u.strings.index(c.Text), comment(c.Text))
	case ir.ConstBuiltin:
		u.declare("extern const Closure " + c.Text + ";")
		return "(Closure *)&" + c.Text
	case ir.ConstClosure:
		symbol := u.names.function(c.Function) + "_closure"
		u.declare("extern const Closure " + symbol + ";")
		return "(Closure *)&" + symbol
	default:
		return "rt_nil()"
	}
}

func floatLiteral(number float64) string {
	if math.IsInf(number, 0) || math.IsNaN(number) {
		return fmt.Sprintf("rt_tagged(TAG_FLOAT, (int64_t)%#xu).as.number", math.Float64bits(number))
	}
	if number == math.Trunc(number) && math.Abs(number) < 1e15 {
		return strconv.FormatFloat(number, 'f', 1, 64)
	}
	return strconv.FormatFloat(number, 'e', -1, 64)
}

// tagTests are the cheapest tests for sets of types, the larger sets first.
var tagTests = []struct {
	members ir.Type
	format  string
}{
	{ir.TypeFalsy, "!rt_is_truthy(%s)"}, {ir.TypeNumber, "rt_is_float_or_int(%s)"}, {ir.TypeFunction, "rt_is_function(%s)"},
	{ir.TypeNil, "%s.tag == TAG_NIL"}, {ir.TypeFalse, "%s.tag == TAG_FALSE"}, {ir.TypeTrue, "%s.tag == TAG_TRUE"},
	{ir.TypeInt, "%s.tag == TAG_INT"}, {ir.TypeFloat, "%s.tag == TAG_FLOAT"}, {ir.TypeString, "%s.tag == TAG_STRING"},
	{ir.TypeTable, "%s.tag == TAG_TABLE"}, {ir.TypeClosure, "%s.tag == TAG_FUNCTION"},
	{ir.TypeLightFunction, "%s.tag == TAG_LIGHT_FUNCTION"}, {ir.TypePack, "%s.tag >= TAG_NOT_ONE"},
	{ir.TypeFailure, "%s.tag == TAG_FAILURE"},
}

// isType spells a test of whether a value is in a set of types.
func (u *unit) isType(value *ir.Value, mask ir.Type) string {
	inside, outside := value.Type&mask, value.Type&^mask
	// No one tag is TypeOther, so the side without it is tested.
	if !outside.May(ir.TypeOther) && (inside.May(ir.TypeOther) || len(u.tests(value, outside)) < len(u.tests(value, inside))) {
		return "!(" + either(u.tests(value, outside)) + ")"
	}
	return either(u.tests(value, inside))
}

func (u *unit) tests(value *ir.Value, members ir.Type) []string {
	var tests []string
	for _, test := range tagTests {
		if test.members.Is(members) {
			tests, members = append(tests, fmt.Sprintf(test.format, u.boxed(value))), members&^test.members
		}
	}
	return tests
}

func either(tests []string) string {
	if len(tests) == 0 {
		return "false"
	}
	expression := tests[0]
	for _, test := range tests[1:] {
		expression += " || " + test
	}
	return expression
}

func (u *unit) truthy(value *ir.Value) string {
	if formOf(value.Type) == boolForm {
		return u.operand(value, boolForm)
	}
	return call("rt_is_truthy", u.boxed(value))
}
