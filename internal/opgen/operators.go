package opgen

import (
	"slices"

	"github.com/dave/jennifer/jen"
)

// A rule returns the statements that compute an operator from the Go variables
// x and y. It passes the result to finish, or does nothing to take the slow path.
type rule func(finish func(result jen.Code) []jen.Code) []jen.Code

func x() *jen.Statement { return jen.Id("x") }
func y() *jen.Statement { return jen.Id("y") }

func infix(symbol string) rule {
	return func(finish func(jen.Code) []jen.Code) []jen.Code {
		return finish(x().Op(symbol).Add(y()))
	}
}

func shift(symbol string) rule {
	return func(finish func(jen.Code) []jen.Code) []jen.Code {
		result := jen.Int64().Call(jen.Uint64().Call(x()).Op(symbol).Uint64().Call(y()))
		return []jen.Code{jen.If(jen.Uint64().Call(y()).Op("<").Lit(64)).Block(finish(result)...)}
	}
}

func square(finish func(jen.Code) []jen.Code) []jen.Code {
	return []jen.Code{jen.If(y().Op("==").Lit(2)).Block(finish(x().Op("*").Add(x()))...)}
}

func flooredQuotient(finish func(jen.Code) []jen.Code) []jen.Code {
	return floored("/", jen.Id("quotient").Op("+").Id("remainder").Op(">>").Lit(63), "quotient", finish)
}

func flooredRemainder(finish func(jen.Code) []jen.Code) []jen.Code {
	return floored("%", jen.Id("remainder").Op("+").Id("remainder").Op(">>").Lit(63).Op("&").Add(y()), "_", finish)
}

// floored divides by a positive y, and corrects the truncated result. Operands
// that fit 32 bits get the narrow division, which many processors do faster.
func floored(symbol string, corrected jen.Code, quotient string, finish func(jen.Code) []jen.Code) []jen.Code {
	narrow := jen.Int64().Call(jen.Uint32().Call(x()).Op(symbol).Uint32().Call(y()))
	fits := jen.Uint64().Call(x().Op("|").Add(y())).Op(">>").Lit(32).Op("==").Lit(0)
	return []jen.Code{jen.If(y().Op(">").Lit(0)).Block(slices.Concat(
		[]jen.Code{
			jen.If(fits).Block(finish(narrow)...),
			jen.List(jen.Id(quotient), jen.Id("remainder")).Op(":=").List(x().Op("/").Add(y()), x().Op("%").Add(y())),
		},
		finish(corrected),
	)...)}
}

// A side is one operand of a binary operator, as the loop's code reaches it.
type side struct {
	name   string // the Go variable that points at it
	role   string
	letter string // the byte of the instruction that selects it
}

func (s side) declare() jen.Code {
	byteOperand := jen.Id("in").Dot(s.letter)
	switch s.role {
	case source:
		return jen.Id(s.name).Op(":=").Id("at").Call(jen.Id("base"), byteOperand)
	case constant:
		return jen.Id(s.name).Op(":=").Id("at").Call(jen.Id("fn").Dot("constants"), byteOperand)
	}
	return jen.Null()
}

// is returns the test for a kind of number, "Int" or "Float".
func (s side) is(kind string) jen.Code { return jen.Id(s.name).Dot("hold" + kind).Call() }

// read returns the operand, which is of the kind from, as a number of the kind to.
func (s side) read(from, to string) jen.Code {
	value := jen.Id(s.name).Dot("as" + from).Call()
	if s.role == immediate {
		value = jen.Int64().Call(jen.Id("in").Dot(s.letter))
	}
	if from != to {
		return jen.Float64().Call(value)
	}
	return value
}

// ifExact runs some code only if the operand, an integer, loses nothing as a float.
func (s side) ifExact(body []jen.Code) []jen.Code {
	return []jen.Code{jen.If(jen.Id(s.name).Dot("fitsFloat").Call()).Block(body...)}
}

func (s side) value() jen.Code {
	if s.role == immediate {
		return jen.Id("Int").Call(s.read("Int", "Int"))
	}
	return jen.Op("*").Id(s.name)
}

// A pairing is a combination of the operands' kinds, and the kind they are computed in.
type pairing struct{ left, right, as string }

func (p pairing) guard(left, right side, body []jen.Code) jen.Code {
	test := jen.Add(left.is(p.left))
	switch {
	case right.role != immediate:
		test.Op("&&").Add(right.is(p.right))
	case p.right != "Int":
		return jen.Null()
	}
	operands := jen.List(x(), y()).Op(":=").List(left.read(p.left, p.as), right.read(p.right, p.as))
	return jen.If(test).Block(append([]jen.Code{operands}, body...)...)
}

func operatorCases(group *jen.Group) {
	for _, opcode := range opcodes() {
		if opcode.operator == nil {
			continue
		}
		left, right, words := side{"left", opcode.form.left, "B"}, side{"right", opcode.form.right, "C"}, 1
		if opcode.branches() {
			left.letter, right.letter, words = "A", "B", 2
		}
		body := []jen.Code{jen.Id("pc").Op("=").Id("advance").Call(jen.Id("pc"), jen.Lit(words)), left.declare(), right.declare()}
		if slices.Contains(comparisons, opcode.operator) {
			body = append(body, comparisonCase(opcode, left, right)...)
		} else {
			body = append(body, arithmeticCase(opcode.operator, left, right)...)
		}
		group.Case(jen.Id("bytecode").Dot("Op" + opcode.name)).Block(body...)
	}
}

func store(kind string) func(jen.Code) []jen.Code {
	return func(result jen.Code) []jen.Code {
		return []jen.Code{jen.Id("at").Call(jen.Id("base"), jen.Id("in").Dot("A")).Dot("set" + kind).Call(result), jen.Continue()}
	}
}

func arithmeticCase(operator *operator, left, right side) []jen.Code {
	var body []jen.Code
	pairings := []pairing{{"Float", "Float", "Float"}, {"Float", "Int", "Float"}, {"Int", "Float", "Float"}}
	if operator.integers != nil {
		body = append(body, pairing{"Int", "Int", "Int"}.guard(left, right, operator.integers(store("Int"))))
	} else {
		pairings = append(pairings, pairing{"Int", "Int", "Float"})
	}
	if operator.floats != nil {
		for _, pairing := range pairings {
			body = append(body, pairing.guard(left, right, operator.floats(store("Float"))))
		}
	}
	return append(body, slowPath("arithmetic", operator, left, right, jen.Id("in").Dot("A"))...)
}

func comparisonCase(opcode opcode, left, right side) []jen.Code {
	outcome := x().Op(opcode.operator.symbol).Add(y())
	fast, after := store("Bool")(outcome), "storeTruth"
	if opcode.branches() {
		after = "jumpIfTrue"
		if !opcode.sense {
			outcome, after = jen.Op("!").Parens(outcome), "jumpIfFalse"
		}
		fast = []jen.Code{jen.If(outcome).Block(jen.Id("pc").Op("=").Id("jump").Call(jen.Id("pc"))), jen.Continue()}
	}
	return append([]jen.Code{
		pairing{"Int", "Int", "Int"}.guard(left, right, fast),
		pairing{"Float", "Float", "Float"}.guard(left, right, fast),
		pairing{"Float", "Int", "Float"}.guard(left, right, right.ifExact(fast)),
		pairing{"Int", "Float", "Float"}.guard(left, right, left.ifExact(fast)),
	}, slowPath("compare", opcode.operator, left, right, jen.Id(after), jen.Id("in").Dot("A"))...)
}

func slowPath(method string, operator *operator, left, right side, more ...jen.Code) []jen.Code {
	arguments := append([]jen.Code{jen.Id("Event" + operator.name), left.value(), right.value()}, more...)
	return []jen.Code{
		jen.Id("t").Dot("frame").Call().Dot("save").Call(jen.Id("pc")),
		jen.Id("t").Dot(method).Call(arguments...),
		jen.Goto().Id("reload"),
	}
}
