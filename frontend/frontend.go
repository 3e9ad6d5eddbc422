// Package frontend turns Lua 5.4 source code into a syntax tree with resolved names.
//
// There are two passes. Parsing reads tokens as the scanner makes them:
// participle parses the statements that have a shape (grammar.go), and precedence
// climbing the expressions. Resolution then binds every name, checks gotos,
// attributes and limits, and folds constants, which it has to do to know which
// <const> locals exist at run time.
//
// In a tree that Parse returns:
//   - every Name has a Binding, which all uses of that variable share, and a
//     global is an Index of _ENV;
//   - every Goto has a Target, and every Break a loop;
//   - only chains along Left can be deeper than maxNesting;
//   - equal literals may be one node, so nothing may change a Literal.
//
// Parsing does not stop at a syntax error. The token at fault becomes the end of
// the input and carries the message, every open production ends there, and names
// are resolved in the partial tree. The error reported is thus the first in the
// source, whichever pass finds it, as it is in PUC Lua's single pass.
package frontend

import (
	"math"

	"github.com/neap-lua/neap/internal/slab"
)

// The limits on source code. None is below PUC Lua's.
const (
	maxNesting    = 200 // of blocks and brackets, of operators, and the targets of one assignment
	maxLocals     = 200 // in scope in one function
	maxUpvalues   = 255
	maxListLength = 254 // arguments, or values returned or assigned
	maxSourceSize = math.MaxInt32 - 1
)

// Chunk is a parsed source file or string.
type Chunk struct {
	Name     string // Lua's chunk name: "@path", "=name" or the text itself
	Text     string
	Main     *Function
	Env      *Binding // the _ENV that the chunk is given
	Bindings int      // every Binding.ID is below this

	parser *parser // has the memory of the tree
}

// Parse parses and resolves source code. A fault in it is returned as an *Error.
// The content of a file goes through StripFileHeader first.
func Parse(chunkName string, source []byte) (*Chunk, error) {
	chunk := &Chunk{Name: chunkName}
	if len(source) > maxSourceSize {
		return nil, chunk.errorAt(0, 1, "chunk is too large (limit is 2 GiB)")
	}
	chunk.Text = string(source)
	p := newParser(chunk.Text)
	defer p.close()
	chunk.parser, chunk.Main = p, p.mainFunction()
	fault, last := p.resolver.run(chunk, &p.nodes), p.token
	switch {
	case fault != nil && (!last.isFailure() || fault.precedes(last.pos, p.stopped)):
		return nil, chunk.errorAt(int(fault.at.offset), chunk.lineAfter(fault.reached), fault.message)
	case last.isFailure():
		return nil, chunk.errorAt(int(last.pos.offset), int(last.pos.Line), last.text)
	}
	return chunk, nil
}

// Release drops the tree, and lets a later Parse have its memory. That is only for
// speed, and no node may be used afterwards.
func (c *Chunk) Release() {
	p := c.parser
	c.parser, c.Main, c.Env = nil, nil, nil
	p.reuse()
	slab.Reuse(&p.resolver.variables, &p.resolver.functions)
	idleParsers.Put(p)
}
