package bytecode

import (
	"errors"
	"fmt"

	"github.com/neap-lua/neap/lower/ir"
)

// Compile returns the verified code of a chunk's main function. The chunk has to
// be lowered with SharedUpvalues.
func Compile(chunk *ir.Chunk) (*Prototype, error) {
	if !chunk.SharedUpvalues {
		return nil, errors.New("bytecode needs a chunk whose upvalues are shared")
	}
	return compileFunction(chunk.Functions[0])
}

func compileFunction(function *ir.Function) (*Prototype, error) {
	plan := selectSteps(function, false)
	if plan.allocate(); plan.prototype.FrameSize > nearRegisters {
		plan = selectSteps(function, true)
		plan.allocate()
	}
	claims, err := plan.emit()
	if err == nil {
		err = verify(plan.prototype, claims)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot compile %s: %w", function.Title(), err)
	}
	for _, inner := range plan.children {
		child, err := compileFunction(inner)
		if err != nil {
			return nil, err
		}
		plan.prototype.Children = append(plan.prototype.Children, child)
	}
	return plan.prototype, nil
}

const (
	// nearRegisters is how many registers a byte can name.
	nearRegisters = 256
	// scratchRegisters is how many a crowded function sets aside to bring far ones near.
	scratchRegisters = 3
)

// A plan is a function's instructions, before they have registers and addresses.
type plan struct {
	prototype *Prototype
	children  []*ir.Function
	// crowded is set for a function that needs far registers. It keeps the state of
	// its loops near, at the cost of some moves.
	crowded bool

	steps   []step
	values  []value // first the IR's, by ID
	windows []window
	labels  []int // the step that each one marks; first the IR's blocks, by ID
	params  []int
}

// A step is an instruction whose operands still name values, windows and labels.
type step struct {
	op       Opcode
	operands [maxOperands]int
	list     []int // values, and complements of constants or upvalues
	reads    []int // the values that it takes from its window
	writes   []int // the values that it leaves there
	line     int32
	names    []ir.Name
}

// opKeep is a step that emits nothing. It keeps the values in its reads alive, and starts the life of its writes.
const opKeep Opcode = 255

// A value is something that needs a register.
type value struct {
	meaning content // what it holds: itself, or what it is a copy of
	window  int     // the one that it has a place in, or noWindow
	offset  int

	start, end int // its first and last moment; step i reads at 2i+1 and writes at 2i+2
	register   int
}

const noWindow = -1

// A window is consecutive registers. One that produces a pack lies at the end of
// the window that takes the pack.
type window struct {
	outer  int // or noWindow
	offset int // in the outer window
	size   int

	used     int // the moment when its instruction reads it

	register int
}

// content identifies what a register holds: a value by its number, or a constant by the complement of its index.
type content int32
