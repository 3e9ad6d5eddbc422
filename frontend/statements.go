package frontend

// The struct tags in this file are the grammar of the statements that have a shape.
// The others are little more than a list, and parse_statement.go reads them.

// Pos is the place of a token.
type Pos struct {
	Line   int32 // from 1
	Column int32 // in bytes, from 1
	offset int32 // in bytes, from 0
}

// Span holds the places of a node's first and last tokens.
type Span struct{ First, Last Pos }

// Extent returns the span itself, so that nodes which embed one share the method.
func (s *Span) Extent() *Span { return s }

// Statement is a pointer to one of the statement types below.
type Statement interface{ Extent() *Span }

// Block is a sequence of statements. Its span starts at the token before them, such as "do".
type Block struct {
	Span
	Statements []Statement
}

// List is one or more expressions separated by commas.
type List struct {
	First Pos
	Items []Expr
}

// Do is a block as a statement.
type Do struct {
	Span
	Body Block `parser:"'do' @@ 'end'"`
}

// While is a loop that tests first.
type While struct {
	Span
	Condition Expr  `parser:"'while' @@"`
	Body      Block `parser:"'do' @@ 'end'"`
}

// Repeat is a loop that tests last, in the scope of its body.
type Repeat struct {
	Span
	Body      Block `parser:"'repeat' @@"`
	Condition Expr  `parser:"'until' @@"`
}

// If runs the first clause whose condition holds, or else Else, which may be empty.
type If struct {
	Span
	Clauses []Clause `parser:"'if' @@ ('elseif' @@)*"`
	Else    Block    `parser:"('else' @@)? 'end'"`
}

// Clause is one condition of an If, with its block.
type Clause struct {
	Condition Expr  `parser:"@@"`
	Body      Block `parser:"'then' @@"`
}

// NumericFor counts. Step may be nil.
type NumericFor struct {
	Span
	Variable Binding `parser:"'for' @@"`
	Start    Expr    `parser:"'=' @@"`
	Limit    Expr    `parser:"',' @@"`
	Step     Expr    `parser:"(',' @@)?"`
	Body     Block   `parser:"'do' @@ 'end'"`
}

// GenericFor calls an iterator.
type GenericFor struct {
	Span
	Variables Names `parser:"'for' @@"`
	Values    List  `parser:"'in' @@"`
	Body      Block `parser:"'do' @@ 'end'"`
}

// Local declares variables.
type Local struct {
	Span
	Variables []*Binding
	Values    []Expr
}

// LocalFunction declares a variable that is in scope in its own function.
type LocalFunction struct {
	Span
	Variable Binding  `parser:"'local' 'function' @@"`
	Function Function `parser:"@@"`
}

// FunctionStatement stores a function in a variable or a field.
type FunctionStatement struct {
	Span
	Name     FunctionName `parser:"'function' @@"`
	Function Function     `parser:"@@"`
}

// FunctionName is a path such as a.b:c.
type FunctionName struct {
	Target   Expr // a Name or an Index
	IsMethod bool
}

// Function is a function's parameters and body. First is on the line that debug.getinfo gives as linedefined.
type Function struct {
	Span
	Parameters Parameters `parser:"@@"`
	Body       Block      `parser:"@@ 'end'"`

	Name     string     // for reports, from where the function is stored; may be empty
	Upvalues []*Binding // the outer variables that it or its inner functions name, by first mention
}

// hasEnd reports whether an "end" was read for the function. The main one has none.
func (f *Function) hasEnd() bool { return f.Body.Last.offset < f.Last.offset }

// Parameters is a parameter list with its parentheses. Name resolution adds a method's self.
type Parameters struct {
	Bindings []*Binding
	IsVararg bool
}

// Names is the variables of a generic for.
type Names struct{ Bindings []*Binding }

// Return ends a function.
type Return struct {
	Span
	Values []Expr
}

// Break leaves the innermost loop.
type Break struct{ Span }

// Goto jumps to a label.
type Goto struct {
	Span
	Name string `parser:"'goto' @Name"`

	Target   *Label
	Backward bool
}

// Label is the target of gotos.
type Label struct {
	Span
	Name string `parser:"'::' @Name '::'"`

	// Level is above the Level of exactly those variables that are in scope at the
	// label. A block's variables are out of scope at the labels that end it.
	Level int
}

// Assignment stores Values in Targets, each a Name or an Index.
type Assignment struct {
	Span
	Targets []Expr
	Values  []Expr
}

// CallStatement is a call whose results are dropped.
type CallStatement struct {
	Span
	Call *Call
}
