package frontend

import "github.com/neap-lua/neap/internal/number"

// Expr is a pointer to a Function or to one of the expression types below.
//
// The line of an expression's Pos is the one that PUC Lua reports when it fails.
type Expr interface{ isExpr() }

// LiteralKind is the type of a Literal.
type LiteralKind uint8

// The kinds of literal.
const (
	NilLiteral LiteralKind = iota
	FalseLiteral
	TrueLiteral
	NumberLiteral
	StringLiteral
)

// Literal is a value written out, or folded from others. It is never NaN.
// It cannot fail, so it needs no place.
type Literal struct {
	Kind   LiteralKind
	Number number.Number
	Text   string
}

// IsTrue reports whether the literal is neither nil nor false.
func (l *Literal) IsTrue() bool { return l.Kind > FalseLiteral }

// Vararg is "...".
type Vararg struct{ Pos Pos }

// Name is a use of a variable. Name resolution turns a global into an Index of _ENV.
type Name struct {
	Pos     Pos
	Text    string
	Binding *Binding
}

// Paren is an expression in parentheses, which has exactly one value.
type Paren struct{ Inner Expr }

// Index is Object[Key] or Object.key.
type Index struct {
	Pos         Pos
	Object, Key Expr
}

// Call is Callee(Arguments), or Callee:Method(Arguments).
type Call struct {
	Pos       Pos
	Callee    Expr
	Method    string // empty for a plain call
	MethodPos Pos
	Arguments []Expr
}

// Operator is the spelling of a unary or binary operator.
type Operator string

// Unary is -, ~, # or not with its operand.
type Unary struct {
	Pos      Pos
	Operator Operator
	Operand  Expr
}

// Binary is arithmetic, a bitwise operation or a comparison.
type Binary struct {
	Pos         Pos
	Operator    Operator
	Left, Right Expr
}

// IsComparison reports whether the result is a boolean.
func (b *Binary) IsComparison() bool {
	switch b.Operator {
	case "==", "~=", "<", "<=", ">", ">=":
		return true
	}
	return false
}

// Logical is two or more operands joined by "or", or by "and".
type Logical struct {
	Pos      Pos
	IsOr     bool
	Operands []Expr
}

// Concat is two or more operands joined by "..".
type Concat struct {
	Pos      Pos
	Operands []Expr
}

// Table is a constructor.
type Table struct {
	Span
	Fields []Field
}

// Field is one entry of a constructor.
type Field struct {
	Pos   Pos
	Key   Expr // nil for a positional item
	Value Expr
}

func (*Literal) isExpr()  {}
func (*Vararg) isExpr()   {}
func (*Name) isExpr()     {}
func (*Paren) isExpr()    {}
func (*Index) isExpr()    {}
func (*Call) isExpr()     {}
func (*Unary) isExpr()    {}
func (*Binary) isExpr()   {}
func (*Logical) isExpr()  {}
func (*Concat) isExpr()   {}
func (*Table) isExpr()    {}
func (*Function) isExpr() {}

// Left returns the operand that an Index, Call or Binary evaluates first, and nil for other nodes.
//
// Chains such as a.b.c and a+b+c nest to the left without limit, so a pass follows
// Left in a loop. In every other direction the parser bounds the depth.
func Left(e Expr) Expr {
	switch e := e.(type) {
	case *Index:
		return e.Object
	case *Call:
		return e.Callee
	case *Binary:
		return e.Left
	}
	return nil
}

// IsMultiple reports whether the expression may have any number of values.
func IsMultiple(e Expr) bool {
	switch e.(type) {
	case *Call, *Vararg:
		return true
	}
	return false
}
