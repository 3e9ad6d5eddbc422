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
	plan      plan
	selector  selector
	allocator allocator
	emitter   emitter
	verifier  verifier
}

func (c *compiler) compile(function *ir.Function, build func(*ir.Function)) (*Prototype, error) {
	build(function)
	c.prepare(function)
	if err := c.finish(); err != nil {
		return nil, fmt.Errorf("cannot compile %s: %w", function.Title(), err)
	}
	prototype := c.plan.prototype
	for i, inner := range c.plan.children {
		child, err := c.compile(inner, build)
		if err != nil {
			return nil, err
		}
		prototype.Children[i] = child
	}
	return prototype, nil
}

// prepare makes a function's plan, with registers.
func (c *compiler) prepare(function *ir.Function) {
	for _, crowded := range []bool{false, true} {
		c.plan.reset(function, crowded)
		c.selector.run(&c.plan, function)
		if c.allocator.run(&c.plan); c.plan.prototype.FrameSize <= nearRegisters {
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

// emptied returns an empty map: the same one, unless clearing it would slow each small function that follows.
func emptied[K comparable](known map[K]int) map[K]int {
	if known == nil || len(known) > nearRegisters {
		return map[K]int{}
	}
	clear(known)
	return known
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
