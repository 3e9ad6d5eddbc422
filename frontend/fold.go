package frontend

import (
	"math"

	"github.com/neap-lua/neap/internal/number"
)

// Folding replaces an operation on literals by its result, unless it would raise
// an error. As in PUC Lua, it leaves strings alone and gives neither NaN nor a
// float zero, so the same <const> locals vanish from upvalue lists and messages.

func numberOf(e Expr) (number.Number, bool) {
	if literal, ok := e.(*Literal); ok && literal.Kind == NumberLiteral {
		return literal.Number, true
	}
	return number.Number{}, false
}

func foldUnary(e *Unary) Expr {
	if literal, ok := e.Operand.(*Literal); ok && e.Operator == "not" {
		if literal.IsTrue() {
			return falseLiteral
		}
		return trueLiteral
	}
	operand, ok := numberOf(e.Operand)
	minusOne := number.Number{Int: -1}
	switch {
	case ok && e.Operator == "-":
		return fold(e, "*", operand, minusOne)
	case ok && e.Operator == "~":
		return fold(e, "~", operand, minusOne)
	}
	return e
}

func foldBinary(e *Binary) Expr {
	if a, ok := numberOf(e.Left); ok {
		if b, ok := numberOf(e.Right); ok && !e.IsComparison() {
			return fold(e, e.Operator, a, b)
		}
	}
	return e
}

// foldLogical drops leading literals that do not decide the result.
func foldLogical(e *Logical) Expr {
	for len(e.Operands) > 1 {
		if literal, ok := e.Operands[0].(*Literal); !ok || literal.IsTrue() == e.IsOr {
			return e
		}
		e.Operands = e.Operands[1:]
	}
	if literal, ok := e.Operands[0].(*Literal); ok {
		return literal
	}
	return &Paren{Inner: e.Operands[0]}
}

// fold returns the literal for "a operator b", or else the original.
func fold(original Expr, operator Operator, a, b number.Number) Expr {
	var result number.Number
	var ok bool
	switch {
	case (operator == "/" || operator == "//" || operator == "%") && b.AsFloat() == 0:
	case operator == "&" || operator == "|" || operator == "~" || operator == "<<" || operator == ">>":
		x, leftIsWhole := a.AsInteger()
		y, rightIsWhole := b.AsInteger()
		result.Int, ok = bitwise(operator, x, y), leftIsWhole && rightIsWhole
	case a.IsFloat || b.IsFloat || operator == "/" || operator == "^":
		result = number.Number{IsFloat: true, Float: floatArithmetic(operator, a.AsFloat(), b.AsFloat())}
		ok = result.Float != 0 && !math.IsNaN(result.Float)
	default:
		result.Int, ok = integerArithmetic(operator, a.Int, b.Int), true
	}
	if !ok {
		return original
	}
	return &Literal{Kind: NumberLiteral, Number: result}
}

func bitwise(operator Operator, a, b int64) int64 {
	switch operator {
	case "&":
		return a & b
	case "|":
		return a | b
	case "<<":
		return number.ShiftLeft(a, b)
	case ">>":
		return number.ShiftRight(a, b)
	}
	return a ^ b
}

// ringOperation returns the result of an operator that means the same for integers and floats.
func ringOperation[T int64 | float64](operator Operator, a, b T) T {
	switch operator {
	case "+":
		return a + b
	case "-":
		return a - b
	}
	return a * b
}

func integerArithmetic(operator Operator, a, b int64) int64 {
	switch operator {
	case "//":
		return number.FloorDiv(a, b)
	case "%":
		return number.Mod(a, b)
	}
	return ringOperation(operator, a, b)
}

func floatArithmetic(operator Operator, a, b float64) float64 {
	switch operator {
	case "/":
		return a / b
	case "//":
		return number.FloatFloorDiv(a, b)
	case "%":
		return number.FloatMod(a, b)
	case "^":
		return exactPower(a, b)
	}
	return ringOperation(operator, a, b)
}

// exactPower returns base^exponent if no step rounds, and otherwise NaN: C
// libraries agree only on exact powers.
func exactPower(base, exponent float64) float64 {
	const maxSteps = 1023 // the largest power of two
	steps, isWhole := number.ToInteger(math.Abs(exponent))
	if !isWhole || steps > maxSteps {
		return math.NaN()
	}
	power := 1.0
	for range steps {
		product := float64(power * base)
		if math.FMA(power, base, -product) != 0 || math.Abs(product) < 0x1p-900 {
			return math.NaN()
		}
		power = product
	}
	if exponent >= 0 {
		return power
	}
	if math.FMA(1/power, power, -1) != 0 {
		return math.NaN()
	}
	return 1 / power
}
