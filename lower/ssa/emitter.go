// Package ssa is the toolkit of the passes that rewrite a function in static single
// assignment form.
//
// A pass does not have to keep that form while it works. It emits instructions with an
// Emitter, assigns a value in as many places as it likes, and then calls Restore, which
// tells the assignments apart. The functions that remove what is no longer needed expect
// the form, and keep it.
package ssa

import "github.com/neap-lua/neap/lower/ir"

// Emitter appends instructions that stand for one instruction of the input.
type Emitter struct {
	Func  *ir.Function
	Block *ir.Block
	At    *ir.Instr // gives new instructions their place in the source
}

// Rewrite offers each instruction of a block to expand, which either emits a
// replacement, possibly of several blocks, or returns false to keep it.
func Rewrite(f *ir.Function, block *ir.Block, expand func(*Emitter, *ir.Instr) bool) {
	instrs, succs := block.Instrs, block.Succs
	block.Instrs, block.Succs = make([]*ir.Instr, 0, len(instrs)), nil
	e := &Emitter{Func: f, Block: block}
	for _, in := range instrs {
		e.At = in
		if !expand(e, in) {
			e.Append(in)
		}
	}
	if succs != nil {
		e.Block.Succs = succs
	}
}

// Append emits an instruction as it is, and returns it.
func (e *Emitter) Append(in *ir.Instr) *ir.Instr {
	e.Block.Instrs = append(e.Block.Instrs, in)
	return in
}

// Value returns a fresh register of a type.
func (e *Emitter) Value(t ir.Type) *ir.Value {
	value := e.Func.NewValue()
	value.Type = t
	return value
}

// Effect emits an instruction with no result.
func (e *Emitter) Effect(op ir.Op, args ...*ir.Value) *ir.Instr {
	return e.Append(e.At.Derive(op, nil, args...))
}

// Compute emits an instruction with one fresh result.
func (e *Emitter) Compute(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Instr {
	return e.Append(e.At.Derive(op, []*ir.Value{e.Value(t)}, args...))
}

// Move emits an assignment, which Restore removes.
func (e *Emitter) Move(to, from *ir.Value) {
	e.Append(e.At.Derive(ir.OpMove, []*ir.Value{to}, from))
}

// Primitive emits a call of a runtime function whose result is in t.
func (e *Emitter) Primitive(name string, t ir.Type, args ...*ir.Value) *ir.Instr {
	in := e.Compute(ir.OpPrimitive, t, args...)
	in.Primitive, in.Mask = name, t
	return in
}

// IsType emits a test of whether a value is in a set of types.
func (e *Emitter) IsType(value *ir.Value, mask ir.Type) *ir.Value {
	in := e.Compute(ir.OpIsType, ir.TypeBool, value)
	in.Mask = mask
	return in.Result()
}

// NewBlock returns an empty block that is as cold as the current one.
func (e *Emitter) NewBlock() *ir.Block {
	block := e.Func.NewBlock()
	block.Cold, block.Once = e.Block.Cold, e.Block.Once
	return block
}

// Jump ends the current block.
func (e *Emitter) Jump(to *ir.Block, args ...*ir.Value) {
	e.Effect(ir.OpJump)
	e.Block.Succs = []ir.Edge{{To: to, Args: args}}
}

// Guard continues in a new block if the condition holds, and otherwise leaves.
func (e *Emitter) Guard(condition *ir.Value, otherwise *ir.Block) {
	next := e.NewBlock()
	e.Effect(ir.OpBranch, condition)
	e.Block.Succs = []ir.Edge{{To: next}, {To: otherwise}}
	e.Block = next
}

// OptionalGuard is a guard whose other way is right even if the condition holds.
func (e *Emitter) OptionalGuard(condition *ir.Value, otherwise *ir.Block) {
	from := e.Block
	e.Guard(condition, otherwise)
	from.Terminator().Optional = true
}
