package bytecode

import (
	"fmt"
	"slices"
	"sync"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower"
	"github.com/neap-lua/neap/lower/ir"
)

// Compile returns the verified code of a chunk's main function.
func Compile(tree *frontend.Chunk, isLibrary bool) (code *Prototype, err error) {
	c := idleCompilers.Get().(*compiler)
	defer idleCompilers.Put(c)
	lower.InTurn(tree, lower.Options{SharedUpvalues: true, Library: isLibrary}, func(main *ir.Function, build func(*ir.Function)) {
		code, err = c.compile(main, build)
	})
	return code, err
}

var idleCompilers = sync.Pool{New: func() any { return new(compiler) }}

// A compiler keeps the buffers of each step from one function to the next.
type compiler struct {
	plan     plan
	selector selector
	emitter  emitter
	verifier verifier
}

func (c *compiler) compile(function *ir.Function, build func(*ir.Function)) (*Prototype, error) {
	build(function)
	c.prepare(function)
	if err := c.finish(); err != nil {
		return nil, fmt.Errorf("cannot compile %s: %w", function.Title(), err)
	}
	prototype := c.plan.prototype
	for _, inner := range c.plan.children {
		child, err := c.compile(inner, build)
		if err != nil {
			return nil, err
		}
		prototype.Children = append(prototype.Children, child)
	}
	return prototype, nil
}

// prepare makes a function's plan, with registers.
func (c *compiler) prepare(function *ir.Function) {
	for _, crowded := range []bool{false, true} {
		c.plan.reset(function, crowded)
		c.selector.run(&c.plan, function)
		if c.plan.allocate(); c.plan.prototype.FrameSize <= nearRegisters {
			return
		}
	}
}

// finish turns the plan into verified code.
func (c *compiler) finish() error {
	if err := c.emitter.run(&c.plan); err != nil {
		return err
	}
	return c.verifier.run(c.plan.prototype, &c.emitter.claims)
}

// zeroed returns a buffer of count zero values.
func zeroed[T any](buffer []T, count int) []T {
	buffer = slices.Grow(buffer[:0], count)[:count]
	clear(buffer)
	return buffer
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
	groups  []group
}

func (p *plan) reset(function *ir.Function, crowded bool) {
	size := function.Size()
	*p = plan{
		prototype: &Prototype{
			Source: function.Chunk.Source, Library: function.Chunk.Library, Name: function.Name,
			Line: function.Pos.Line, LastLine: function.LastLine,
			Params: len(function.Params), Variadic: function.Varargs != nil, Upvalues: make([]string, len(function.Captures)),
		},
		crowded: crowded, steps: slices.Grow(p.steps[:0], size+size/4), values: slices.Grow(p.values[:0], function.NumValues+size/4),
		windows: p.windows[:0], labels: p.labels[:0], params: p.params[:0], groups: p.groups[:0],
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
	p.values = append(p.values, value{meaning: content(len(p.values)), window: noWindow})
	return len(p.values) - 1
}

const unplaced = -1

func (p *plan) newLabel() int {
	p.labels = append(p.labels, unplaced)
	return len(p.labels) - 1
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
const opKeep = NoOpcode

// A value is something that needs a register.
type value struct {
	meaning    content // what it holds: itself, or what it is a copy of
	window     int     // the one that it has a place in, or noWindow
	offset     int
	isVariable bool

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

	used int // the moment when its instruction reads it

	register int
}

// content identifies what a register holds: a value by its number, or a constant by the complement of its index.
type content int32
