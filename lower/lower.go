// Package lower turns a resolved syntax tree into the IR that both back ends start from.
//
// It fixes what has to be the same in both: the order of evaluation, the line and
// operand names of each error, and how closures reach each variable.
//
//	local n = 0                    n = newcell 0
//	local function bump(by)        bump = closure n      -- in bump:
//	  n = n + by                                         --   a = cellget (capture 0)
//	end                                                  --   cellset (capture 0), (add a, by)
//
// A local that no closure can change is one register for its whole life, and
// instructions read and write it directly. Temporaries are written once, except
// for the result of "and" or "or" and the hidden state of a loop.
package lower

import (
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
	chunk, err := frontend.Parse(chunkName, source)
	if err != nil {
		return nil, err
	}
	return Lower(chunk, options)
}

// Lower returns a chunk's IR. It leaves the tree as it was, so a chunk can be lowered again.
func Lower(chunk *frontend.Chunk, options Options) (*ir.Chunk, error) {
	unit := &unit{
		chunk: &ir.Chunk{
			Source: chunk.Name, Text: chunk.Text,
			Module: options.Module, Library: options.Library, SharedUpvalues: options.SharedUpvalues,
		},
		locals:  make([]local, chunk.Bindings),
		notData: map[*frontend.Table]bool{},
	}
	main := &builder{unit: unit, node: chunk.Main, function: &ir.Function{Chunk: unit.chunk}}
	if options.SharedUpvalues || chunk.Env.Assigned {
		unit.locals[chunk.Env.ID].variable = &ir.Variable{Name: chunk.Env.Name, Mode: ir.CaptureCell, Reassigned: chunk.Env.Assigned}
		main.addCapture(chunk.Env)
	}
	main.build()
	return unit.chunk, nil
}

// unit is a chunk that is being lowered.
type unit struct {
	chunk   *ir.Chunk
	locals  []local                  // by Binding.ID
	notData map[*frontend.Table]bool // constructors known to hold more than constants
	spine   []frontend.Expr          // the open chains of builder.operand
}

// builder lowers one function.
type builder struct {
	*unit
	node     *frontend.Function
	function *ir.Function
	captures map[*frontend.Binding]int // indexes into function.Captures
	inner    map[*ir.Function]*builder // the functions that it makes closures of

	block  *ir.Block // where instructions go; nil in code that cannot be reached
	pos    ir.Pos    // of the statement or operation at hand
	scope  []scoped
	loops  []loop
	labels map[*frontend.Label]*label
	held   int // values that open constructors have yet to store
}

// build lowers the function, and then the inner ones whose closures it can make.
func (b *builder) build() {
	function, node := b.function, b.node
	b.chunk.Functions = append(b.chunk.Functions, function)
	b.block, b.pos = function.NewBlock(), function.Pos
	function.Self = function.NewValue()
	for _, parameter := range node.Parameters.Bindings {
		value := b.initial(parameter)
		function.Params = append(function.Params, value)
		b.declare(parameter, value)
	}
	if node.Parameters.IsVararg {
		function.Varargs = function.NewValue()
	}
	b.statements(&node.Body)
	b.pos = position(node.Last)
	b.leave(0)
	b.terminate(ir.OpReturn, nil)
	tidy(function)

	for _, block := range function.Blocks {
		for _, instr := range block.Instrs {
			if instr.Op == ir.OpClosure {
				b.inner[instr.Function].build()
			}
		}
	}
}

func position(pos frontend.Pos) ir.Pos { return ir.Pos{Line: pos.Line, Column: pos.Column} }
