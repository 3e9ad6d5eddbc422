package bytecode

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
)

// A plan is a function's instructions, before they have registers and addresses.
// A function may have millions, so steps and values are small, and their lists lie in one pool.
type plan struct {
	prototype *Prototype
	children  []*ir.Function
	// crowded is set for a function that needs far registers. It keeps the state of
	// its loops near, at the cost of some moves.
	crowded bool

	steps   []step
	lists   []int32 // what spans refer to
	values  []value // first the IR's, by ID
	windows []window
	labels  []int // the step that each one marks; first the IR's blocks, by ID
	params  []int
}

func (p *plan) reset(function *ir.Function, crowded bool) {
	room := function.Size() * 3 / 2
	*p = plan{
		prototype: &Prototype{
			Source: function.Chunk.Source, Library: function.Chunk.Library, Name: function.Name,
			Line: function.Pos.Line, LastLine: function.LastLine,
			Params: len(function.Params), Variadic: function.Varargs != nil, Upvalues: make([]string, len(function.Captures)),
		},
		crowded: crowded, steps: slices.Grow(p.steps[:0], room), values: slices.Grow(p.values[:0], function.NumValues+room/2),
		lists: p.lists[:0], windows: p.windows[:0], labels: p.labels[:0], params: p.params[:0],
	}
	for i, variable := range function.Captures {
		p.prototype.Upvalues[i] = variable.Name
	}
	for _, param := range function.Params {
		p.params = append(p.params, param.ID)
	}
	for range function.NumValues {
		p.newValue()
	}
	for range function.Blocks {
		p.newLabel()
	}
}

func (p *plan) newValue() int {
	p.values = append(p.values, value{meaning: content(len(p.values)), window: noWindow, start: unborn})
	return len(p.values) - 1
}

const unplaced = -1

func (p *plan) newLabel() int {
	p.labels = append(p.labels, unplaced)
	return len(p.labels) - 1
}

// A span is a list in the plan's pool. Its items are values, or complements of constants or upvalues.
type span struct{ first, end int32 }

// newList returns a list whose items are yet to be set.
func (p *plan) newList(length int) span {
	first := len(p.lists)
	p.lists = slices.Grow(p.lists, length)[:first+length]
	return span{int32(first), int32(first + length)}
}

func (p *plan) items(list span) []int32 { return p.lists[list.first:list.end] }

// A step is an instruction whose operands still name values, windows and labels.
type step struct {
	op       Opcode
	line     int32
	operands [maxOperands]int32
	reads    span      // its List, or the values that it takes from its window
	writes   span      // the values that it leaves there
	named    *ir.Instr // whose names error messages use, if it can fail
}

// opKeep is a step that emits nothing. It keeps the values in its reads alive, and starts the life of its writes.
const opKeep = NoOpcode

// A value is something that needs a register.
type value struct {
	meaning content // what it holds: itself, or what it is a copy of
	window  int32   // the one that it has a place in, or noWindow
	offset  int32

	start, end moment // its first and last
	register   int32
	isVariable bool
}

const noWindow = -1

// A window is consecutive registers. One that produces a pack lies at the end of
// the window that takes the pack.
type window struct {
	outer  int32 // or noWindow
	offset int32 // in the outer window
	size   int32

	used     moment // when its instruction reads it
	register int32
}

// content identifies what a register holds: a value by its number, or a constant by the complement of its index.
type content int32
