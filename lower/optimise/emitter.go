package optimise

import "github.com/neap-lua/neap/lower/ir"

// emitter appends instructions that stand for one instruction of the input.
type emitter struct {
	f     *ir.Function
	block *ir.Block
	at    *ir.Instr // gives new instructions their place in the source
}

// rewriteBlock offers each instruction of a block to expand, which either emits a
// replacement, possibly of several blocks, or returns false to keep it.
func rewriteBlock(f *ir.Function, block *ir.Block, expand func(*emitter, *ir.Instr) bool) {
	instrs, succs := block.Instrs, block.Succs
	block.Instrs, block.Succs = make([]*ir.Instr, 0, len(instrs)), nil
	e := &emitter{f: f, block: block}
	for _, in := range instrs {
		e.at = in
		if !expand(e, in) {
			e.append(in)
		}
	}
	if succs != nil {
		e.block.Succs = succs
	}
}

func (e *emitter) append(in *ir.Instr) *ir.Instr {
	e.block.Instrs = append(e.block.Instrs, in)
	return in
}

// value returns a fresh register of a type.
func (e *emitter) value(t ir.Type) *ir.Value {
	value := e.f.NewValue()
	value.Type = t
	return value
}

// effect emits an instruction with no result.
func (e *emitter) effect(op ir.Op, args ...*ir.Value) *ir.Instr {
	return e.append(e.at.Derive(op, nil, args...))
}

// compute emits an instruction with one fresh result.
func (e *emitter) compute(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Instr {
	return e.append(e.at.Derive(op, []*ir.Value{e.value(t)}, args...))
}

func (e *emitter) move(to, from *ir.Value) {
	e.append(e.at.Derive(ir.OpMove, []*ir.Value{to}, from))
}

// primitive emits a call of a runtime function whose result is in t.
func (e *emitter) primitive(name string, t ir.Type, args ...*ir.Value) *ir.Instr {
	in := e.compute(ir.OpPrimitive, t, args...)
	in.Primitive, in.Mask = name, t
	return in
}

func (e *emitter) isType(value *ir.Value, mask ir.Type) *ir.Value {
	in := e.compute(ir.OpIsType, ir.TypeBool, value)
	in.Mask = mask
	return in.Result()
}

// newBlock returns an empty block that is as cold as the current one.
func (e *emitter) newBlock() *ir.Block {
	block := e.f.NewBlock()
	block.Cold, block.Once = e.block.Cold, e.block.Once
	return block
}

func (e *emitter) jump(to *ir.Block, args ...*ir.Value) {
	e.effect(ir.OpJump)
	e.block.Succs = []ir.Edge{{To: to, Args: args}}
}

// guard continues in a new block if the condition holds, and otherwise leaves.
func (e *emitter) guard(condition *ir.Value, otherwise *ir.Block) {
	next := e.newBlock()
	e.effect(ir.OpBranch, condition)
	e.block.Succs = []ir.Edge{{To: next}, {To: otherwise}}
	e.block = next
}

// optionalGuard is a guard whose other way is right even if the condition holds.
func (e *emitter) optionalGuard(condition *ir.Value, otherwise *ir.Block) {
	from := e.block
	e.guard(condition, otherwise)
	from.Terminator().Optional = true
}

// padded returns the first count values, with nil for those that are missing.
func padded(values []*ir.Value, count int) []*ir.Value {
	result := make([]*ir.Value, count)
	for i := copy(result, values); i < count; i++ {
		result[i] = ir.Nil()
	}
	return result
}

// twins returns fresh registers that are described like the given ones.
func twins(f *ir.Function, values []*ir.Value) []*ir.Value {
	result := make([]*ir.Value, len(values))
	for i, value := range values {
		result[i] = twin(f, value)
	}
	return result
}

func twin(f *ir.Function, value *ir.Value) *ir.Value {
	fresh := f.NewValue()
	fresh.Variable, fresh.Type, fresh.Known, fresh.Guess = value.Variable, value.Type, value.Known, value.Guess
	return fresh
}

// substitution replaces values by others.
type substitution map[*ir.Value]*ir.Value

func (s substitution) of(value *ir.Value) *ir.Value {
	for {
		next, replaced := s[value]
		if !replaced {
			return value
		}
		value = next
	}
}

func (s substitution) applyTo(values []*ir.Value) {
	for i, value := range values {
		values[i] = s.of(value)
	}
}
