package lower

// A condition becomes branches, and has a value only where one is needed:
//
//	if a and not b then X end       branch a, next, done;  next: branch b, done, X
//	r = a and b or c                branch a, next, other; next: branch b, yes, other
//	                                yes: r = b;            other: r = c

import (
	"slices"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower/ir"
)

func withoutParens(e frontend.Expr) frontend.Expr {
	for paren, ok := e.(*frontend.Paren); ok; paren, ok = e.(*frontend.Paren) {
		e = paren.Inner
	}
	return e
}

// condition evaluates an expression only to choose between two labels.
func (b *builder) condition(e frontend.Expr, ifTrue, ifFalse *label) {
	switch e := withoutParens(e).(type) {
	case *frontend.Unary:
		if e.Operator == "not" {
			b.condition(e.Operand, ifFalse, ifTrue)
			return
		}
	case *frontend.Binary:
		if e.Operator == "~=" {
			instr := b.operation(e, b.operand(e.Left, destination{}))
			b.branch(b.result(instr, destination{}), ifFalse, ifTrue)
			return
		}
	case *frontend.Logical:
		decided := ifFalse
		if e.IsOr {
			decided = ifTrue
		}
		b.condition(b.shortCircuit(e, decided), ifTrue, ifFalse)
		return
	}
	b.branch(b.value(e), ifTrue, ifFalse)
}

// shortCircuit goes to decided if an operand before the last settles the result, and returns the last.
func (b *builder) shortCircuit(e *frontend.Logical, decided *label) frontend.Expr {
	last := len(e.Operands) - 1
	for _, part := range e.Operands[:last] {
		next := b.newLabel()
		ifTrue, ifFalse := ordered(e.IsOr, decided, next)
		b.condition(part, ifTrue, ifFalse)
		b.place(next)
	}
	return e.Operands[last]
}

// ordered returns the successors of a branch that goes to match when its condition is truth.
func ordered(truth bool, match, other *label) (ifTrue, ifFalse *label) {
	if truth {
		return match, other
	}
	return other, match
}

// logical evaluates "and" or "or" to a value. It has the name of its last operand if no other can be the result.
func (b *builder) logical(e *frontend.Logical, to destination) operand {
	if to.value == nil {
		to = b.temporary()
	}
	done, last := b.newLabel(), len(e.Operands)-1
	for _, part := range e.Operands[:last] {
		b.finishIf(e.IsOr, part, to, done)
	}
	result := operand{value: to.value, name: b.operand(e.Operands[last], to).name}
	b.place(done)
	if anyMayBe(e.IsOr, e.Operands[:last]) {
		result.name = ir.Name{}
	}
	return result
}

// anyMayBe reports whether one of some expressions may have a truth, as far as their literals tell.
func anyMayBe(truth bool, expressions []frontend.Expr) bool {
	return slices.ContainsFunc(expressions, func(e frontend.Expr) bool {
		switch e := withoutParens(e).(type) {
		case *frontend.Literal:
			return e.IsTrue() == truth
		case *frontend.Logical:
			if e.IsOr == truth {
				return anyMayBe(truth, e.Operands)
			}
			return anyMayBe(truth, e.Operands[len(e.Operands)-1:])
		default:
			return true
		}
	})
}

// finishIf evaluates e. If its truth is the given one, it is the result and
// control goes to done. In "a and b or c", a is thus tested but never stored.
func (b *builder) finishIf(truth bool, e frontend.Expr, to destination, done *label) {
	next := b.newLabel()
	switch inner, isLogical := withoutParens(e).(*frontend.Logical); {
	case isLogical && inner.IsOr == truth:
		for _, part := range inner.Operands {
			b.finishIf(truth, part, to, done)
		}
		return
	case isLogical:
		b.finishIf(truth, b.shortCircuit(inner, next), to, done)
	case isBoolean(e):
		match := b.newLabel()
		ifTrue, ifFalse := ordered(truth, match, next)
		b.condition(e, ifTrue, ifFalse)
		b.place(match)
		b.move(ir.Bool(truth), to)
		b.jump(done)
	default:
		early := to // where e may go before its truth is known
		if _, isLiteral := e.(*frontend.Literal); isLiteral || to.assigns {
			early = destination{}
		}
		value, match := b.use(b.operand(e, early)), b.newLabel()
		ifTrue, ifFalse := ordered(truth, match, next)
		b.branch(value, ifTrue, ifFalse)
		b.place(match)
		b.move(value, to)
		b.jump(done)
	}
	b.place(next)
}

func isBoolean(e frontend.Expr) bool {
	switch e := withoutParens(e).(type) {
	case *frontend.Unary:
		return e.Operator == "not"
	case *frontend.Binary:
		return e.IsComparison()
	}
	return false
}
