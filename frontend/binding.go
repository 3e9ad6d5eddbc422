package frontend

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
