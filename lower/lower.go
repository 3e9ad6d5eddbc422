// Package lower turns a resolved syntax tree into the IR that both back ends start from.
//
// It fixes what has to be the same in both: the order of evaluation, the line and
// operand names of each error, and how closures reach each variable. Each file
// opens with a piece of Lua and what it becomes.
//
// One function is lowered at a time, in the order of its source, and an inner one
// after the function around it. In the result:
//   - a local that no closure can change is one register for its whole life, which
//     instructions read and write directly;
//   - a temporary is written once, except for the result of "and" or "or" and the
//     hidden state of a loop;
//   - every block can be reached, and so can the closure of every function;
//   - nothing refers to the tree.
//
// Lowering cannot fail, since the frontend has checked every limit.
package lower

import (
	"slices"
	"sync"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower/ir"
)

// Options are the fields of the same names in ir.Chunk.
type Options struct {
	SharedUpvalues bool
	Library        bool
	Module         string
}

// Source parses and lowers source code. A fault in it is returned as a *frontend.Error.
func Source(chunkName string, source []byte, options Options) (*ir.Chunk, error) {
	tree, err := frontend.Parse(chunkName, source)
	if err != nil {
		return nil, err
	}
	return Lower(tree, options), nil
}

// Lower returns a chunk's IR. It leaves the tree as it was, so a chunk can be lowered again.
func Lower(tree *frontend.Chunk, options Options) *ir.Chunk {
	u := newUnit()
	u.buildAll(u.begin(tree, options))
	return u.chunk
}

// InTurn lowers a chunk for a back end that needs one function at a time, in the
// memory of one function. Use is given the main function without its body.
// A call of build gives a function its body, and takes that of the one before.
// The tree is released at the end.
func InTurn(tree *frontend.Chunk, options Options, use func(main *ir.Function, build func(*ir.Function))) {
	u := idleUnits.Get().(*unit)
	main := u.begin(tree, options)
	last := main
	use(main, func(function *ir.Function) {
		u.forget(last)
		u.build(function)
		last = function
	})
	u.forget(last)
	tree.Release()
	u.lasting, u.chunk, u.coded = lasting{}, nil, nil
	clear(u.locals)
	clear(u.waiting)
	idleUnits.Put(u)
}

// unit is a chunk that is being lowered.
type unit struct {
	memory
	lasting
	chunk   *ir.Chunk
	locals  []local                             // by Binding.ID
	waiting map[*ir.Function]*frontend.Function // those that have a closure and no body yet
	coded   map[*frontend.Table]bool            // inner constructors known to hold more than constants
	scope   []scoped                            // of the function at hand
	spine   []frontend.Expr                     // the open chains of builder.operand
}

func newUnit() *unit { return &unit{waiting: map[*ir.Function]*frontend.Function{}} }

var idleUnits = sync.Pool{New: func() any { return newUnit() }}

// begin returns a chunk's main function, without its body.
func (u *unit) begin(tree *frontend.Chunk, options Options) *ir.Function {
	main := &ir.Function{Chunk: &ir.Chunk{
		Source: tree.Name, Text: tree.Text,
		Module: options.Module, Library: options.Library, SharedUpvalues: options.SharedUpvalues,
	}}
	u.chunk, u.waiting[main] = main.Chunk, tree.Main
	u.locals = slices.Grow(u.locals[:0], tree.Bindings)[:tree.Bindings]
	if env := tree.Env; options.SharedUpvalues || env.Assigned {
		u.locals[env.ID].variable = &ir.Variable{Name: env.Name, Mode: ir.CaptureCell, Reassigned: env.Assigned}
		main.Captures = []*ir.Variable{u.locals[env.ID].variable}
	}
	return main
}

// buildAll lowers a function, and then the inner ones whose closures it can make.
func (u *unit) buildAll(function *ir.Function) {
	u.chunk.Functions = append(u.chunk.Functions, function)
	u.build(function)
	for _, inner := range innerFunctions(function) {
		u.buildAll(inner)
	}
}

func innerFunctions(function *ir.Function) (inner []*ir.Function) {
	for _, block := range function.Blocks {
		for _, instr := range block.Instrs {
			if instr.Op == ir.OpClosure {
				inner = append(inner, instr.Function)
			}
		}
	}
	return inner
}

// builder lowers one function.
type builder struct {
	*unit
	node     *frontend.Function
	function *ir.Function

	block  *ir.Block // where instructions go; nil in code that cannot be reached
	pos    ir.Pos    // of the statement or operation at hand
	loops  []loop
	labels map[*frontend.Label]*label
	held   int // values that open constructors have yet to store
}

func (u *unit) build(function *ir.Function) {
	node := u.waiting[function]
	delete(u.waiting, function)
	b := &builder{unit: u, node: node, function: function, pos: function.Pos}
	entry := b.newLabel()
	entry.reached = true
	b.place(entry)
	function.Self, function.Params = b.newValue(), b.operands.Make(len(node.Parameters.Bindings))
	for i, parameter := range node.Parameters.Bindings {
		function.Params[i] = b.initial(parameter)
		b.declare(parameter, function.Params[i])
	}
	if node.Parameters.IsVararg {
		function.Varargs = b.newValue()
	}
	b.statements(&node.Body)
	b.pos = position(node.Last)
	b.endScope(0)
	b.terminate(ir.OpReturn, nil)
	function.Blocks = b.blockLists.Close(0)
	tidy(function)
}

func position(pos frontend.Pos) ir.Pos { return ir.Pos{Line: pos.Line, Column: pos.Column} }
