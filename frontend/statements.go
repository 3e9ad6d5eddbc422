package frontend

// The struct tags in this file are the grammar of statements. A field of type
// Expr is parsed by precedence climbing, and a type with a Parse method by that.

// Pos is the place of a token.
type Pos struct {
	Line   int32 // from 1
	Column int32 // in bytes, from 1
	token  int32 // its index among the chunk's tokens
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
	Variables Declarations `parser:"'local' @@"`
	Values    List         `parser:"('=' @@)?"`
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

// Parameters is a parameter list with its parentheses. Name resolution adds a method's self.
type Parameters struct {
	Names
	IsVararg bool
}

// Names is a list of new variables.
type Names struct{ Bindings []*Binding }

// Declarations is a list of new variables that may have attributes.
type Declarations struct{ Names }

// Return ends a function.
type Return struct {
	Span
	Values OptionalList `parser:"'return' @@"`
}

// OptionalList is a List that is empty at the end of a block or statement.
type OptionalList struct{ List }

// Break leaves the innermost loop.
type Break struct {
	Span
	Keyword bool `parser:"@'break'"`
}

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
	Values  List
}

// CallStatement is a call whose results are dropped.
type CallStatement struct {
	Span
	Call *Call
}

// Attribute is what may follow a local's name in angle brackets.
type Attribute uint8

// The attributes.
const (
	NoAttribute Attribute = iota
	Const
	Close
)

// Binding is a local variable, a parameter or a chunk's _ENV. All its uses share it.
type Binding struct {
	Name      string
	Pos       Pos
	Attribute Attribute

	ID        int       // dense within the chunk
	Level     int       // how many of its function's variables are in scope when it is declared
	Owner     *Function // nil for a chunk's _ENV
	Function  *Function // the function of a "local function"
	Constant  *Literal  // the value of a compile-time constant, which replaces every use
	Outermost bool      // declared in its function's outermost block, before any label

	Assigned             bool // stored to after its declaration
	Captured             bool // named by an inner function
	CapturedByOthers     bool // named by an inner function other than Function
	AssignedAfterCapture bool // a store may run once a closure over it exists
}
