// Package ir defines the control-flow form that both back ends start from.
//
// A Function is a graph of Blocks, each a list of Instrs that ends in one
// terminator. Instructions read and write Values, which are unlimited virtual
// registers. As lowering leaves it, a Value may be assigned many times and is
// assigned before every read; the bytecode back end takes it in that form. The
// native back end goes on to static single assignment, where blocks have
// parameters and edges carry arguments.
//
// Evaluation order, folding and capture modes are already decided: an
// instruction reads its arguments when it runs, then writes its results.
package ir

// Pos is a place in a chunk. Both numbers start at 1; Column counts bytes.
type Pos struct{ Line, Column int32 }

// Program is everything that is compiled into one executable or library.
type Program struct {
	Main    *Chunk // nil for a library
	Modules []*Chunk
}

// Chunks returns the main chunk, if any, followed by the modules.
func (p *Program) Chunks() []*Chunk {
	if p.Main == nil {
		return p.Modules
	}
	return append([]*Chunk{p.Main}, p.Modules...)
}

// Chunk is one source file or loaded string.
type Chunk struct {
	Source  string // Lua's chunk name: "@path", "=name" or the text itself
	Module  string // the name that require finds it by; empty for a main chunk
	Text    string // the source code, for reports
	Library bool   // Neap's own library code, whose frames show as [C]
	// SharedUpvalues says that every captured variable is in a cell, _ENV
	// included, as the upvalue functions of the debug library need.
	SharedUpvalues bool
	Functions      []*Function // the main function, then the others in source order
}

// Function is one function expression, or a chunk's main function.
type Function struct {
	Chunk    *Chunk
	Parent   *Function // nil for a main function
	Name     string    // a readable name such as "Account.withdraw"; may be empty
	Pos      Pos       // of the keyword "function"; zero for a main function
	LastLine int32

	Self    *Value // the running closure
	Params  []*Value
	Varargs *Value // the pack "...", or nil
	// Captures lists the context's fields in PUC Lua's upvalue order. A main
	// function has either none or the cell of _ENV.
	Captures []*Variable
	Blocks   []*Block // the entry first, which no edge leads to

	NumValues int // every Value.ID is below this

	Native // what the native passes decide
}

// CaptureMode says how closures reach a variable.
type CaptureMode uint8

// Lowering picks among the first four modes; the native passes refine them.
const (
	NotCaptured      CaptureMode = iota
	CaptureCopy                  // never assigned after capture: contexts hold its value
	CaptureSelf                  // a local function that only its own body captures: the context pointer
	CaptureCell                  // contexts share a counted cell
	CaptureStackCell             // contexts point into the owner's frame
	CaptureInContext             // lives inside the only context that uses it
	CaptureStatic                // declared once per program: lives in static storage
)

// Variable is a local or parameter of the source.
type Variable struct {
	Name       string
	Pos        Pos
	Owner      *Function // nil for a chunk's _ENV
	Mode       CaptureMode
	Reassigned bool // assigned somewhere after its declaration
	Outermost  bool // declared in its function's outermost block, before any label
}

// Value is a virtual register or a constant.
type Value struct {
	ID       int       // dense within its function; -1 for a constant
	Const    *Constant // set for a constant, which belongs to no function
	Variable *Variable // the variable that it holds, or whose cell it holds; nil for a temporary
	Type     Type      // what it is proven to be; set by the native passes
	Known    *Function // its code, if it is a function at all; set by the native passes
	Guess    *Guess    // what it probably is; set by the native passes
	Owned    bool      // a parameter that is handed a reference; set by the ownership pass
}

// Block is a run of instructions, the last of which is its only terminator.
type Block struct {
	ID     int      // its index in Function.Blocks
	Params []*Value // only in static single assignment form
	Instrs []*Instr
	Succs  []Edge
	Cold   bool // runs only when a guess of the optimiser fails
	Once   bool // is not expected to run often
}

// Edge leads to a block, with an argument for each of its parameters.
type Edge struct {
	To   *Block
	Args []*Value
}

// Instr is one operation. Op's documentation says which fields it uses.
//
// A pack is any number of Lua values held as one: the result of an Open call,
// or Function.Varargs. The pack of a call is read exactly once, with nothing
// but OpKeep and OpClose in between.
type Instr struct {
	Op      Op
	Results []*Value
	Args    []*Value
	Pos     Pos    // Line is the one that PUC Lua reports for an error here
	Names   []Name // what error messages call each argument; may be shorter than Args

	Open    bool // the one result is a pack of all results
	Spread  bool // the last argument is a pack, whose values follow the others
	Assigns bool // overwrites a variable that is in scope, where false declares one

	Index    int
	Keys     []string
	Function *Function
	Variable *Variable
	Data     *TableData

	NativeInstr // what the native passes decide
}

// Name describes an operand as PUC Lua does, in "local 'x'" or "method 'add'".
type Name struct {
	// Kind is "local", "upvalue", "global", "field", "method", "constant" or
	// "for iterator"; empty when the operand has no name.
	Kind string
	Text string
}

// NewValue returns a fresh register.
func (f *Function) NewValue() *Value {
	f.NumValues++
	return &Value{ID: f.NumValues - 1}
}

// NewBlock appends an empty block.
func (f *Function) NewBlock() *Block {
	block := &Block{ID: len(f.Blocks)}
	f.Blocks = append(f.Blocks, block)
	return block
}

// Terminator returns the block's last instruction.
func (b *Block) Terminator() *Instr { return b.Instrs[len(b.Instrs)-1] }
