package lower

// A list whose last item may have any number of values ends in a pack:
//
//	f(a, g())                       p = call g ...; call f, a, p...
//	o:m(a)                          m = method o, "m"; call m, o, a
//	return f(a)                     tailcall f, a

import (
	"slices"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower/ir"
)

// preparedCall is a call whose callee and arguments have been evaluated.
type preparedCall struct {
	pos    ir.Pos
	callee operand
	args   []*ir.Value // the callee first
	spread bool
}

func (b *builder) call(e *frontend.Call, left operand) preparedCall {
	call := preparedCall{pos: position(e.Pos), callee: b.settle(left)}
	object, start := call.callee.value, b.operands.Len()
	if e.Method != "" {
		b.pos = position(e.MethodPos)
		instr := b.emit(ir.OpMethod, object, b.constant(&frontend.Literal{Kind: frontend.StringLiteral, Text: e.Method}))
		instr.Names = b.names(left)
		call.callee = operand{value: b.result(instr, destination{}), name: ir.Name{Kind: "method", Text: e.Method}}
		b.operands.Add(call.callee.value)
	}
	b.operands.Add(object)
	call.args, call.spread = b.closeValues(start, e.Arguments)
	return call
}

func (b *builder) prepare(e *frontend.Call) preparedCall {
	return b.call(e, b.operand(e.Callee, destination{}))
}

// emit emits the call, without results.
func (c preparedCall) emit(b *builder) *ir.Instr {
	b.pos = c.pos
	instr := b.emit(ir.OpCall)
	instr.Args, instr.Spread, instr.Names = c.args, c.spread, b.names(c.callee)
	return instr
}

// closeValues evaluates a list onto the operands that are open from start, and returns
// them all. It spreads if its last item has any number of values, which come as a pack.
func (b *builder) closeValues(start int, list []frontend.Expr) (all []*ir.Value, spread bool) {
	for i, e := range list {
		if spread = i == len(list)-1 && frontend.IsMultiple(e); spread {
			b.operands.Add(b.pack(e))
		} else {
			b.operands.Add(b.value(e))
		}
	}
	return b.operands.Close(start), spread
}

// pack evaluates a call or "..." to all its values.
func (b *builder) pack(e frontend.Expr) *ir.Value {
	call, ok := e.(*frontend.Call)
	if !ok {
		return b.function.Varargs
	}
	instr := b.prepare(call).emit(b)
	instr.Open = true
	return b.result(instr, destination{})
}

// several evaluates a call or "..." into the given registers.
func (b *builder) several(e frontend.Expr, results []*ir.Value, assigns bool) {
	var instr *ir.Instr
	switch call, isCall := e.(*frontend.Call); {
	case isCall:
		instr = b.prepare(call).emit(b)
	case len(results) > 0:
		instr = b.emit(ir.OpUnpack, b.function.Varargs)
	default:
		return
	}
	instr.Results, instr.Assigns = b.operands.List(results...), assigns
}

// fill evaluates a list into fresh registers, padding it with nil or dropping what is left over.
func (b *builder) fill(registers []*ir.Value, list []frontend.Expr) {
	for i, e := range list {
		switch {
		case i == len(list)-1 && frontend.IsMultiple(e):
			b.several(e, registers[min(i, len(registers)):], false)
			return
		case i < len(registers):
			b.operand(e, destination{value: registers[i]})
		default:
			b.operand(e, destination{})
		}
	}
	for _, register := range registers[min(len(list), len(registers)):] {
		b.move(ir.Nil(), destination{value: register})
	}
}

func (b *builder) temporaries(count int) []*ir.Value {
	registers := b.operands.Make(count)
	for i := range registers {
		registers[i] = b.newValue()
	}
	return registers
}

func (b *builder) returnStatement(s *frontend.Return) {
	list := s.Values
	mustClose := slices.ContainsFunc(b.scope, func(entry scoped) bool { return entry.closes != nil })
	if len(list) == 1 && !mustClose && !b.inGenericFor() {
		if e, ok := list[0].(*frontend.Call); ok {
			call := b.prepare(e)
			b.pos = call.pos
			b.leave(0)
			call.emit(b).Op = ir.OpTailCall
			b.endBlock()
			return
		}
	}
	values, spread := b.closeValues(b.operands.Len(), list)
	b.pos = ir.Pos{Line: s.Last.Line, Column: s.First.Column}
	b.leave(0)
	b.terminate(ir.OpReturn, values).Spread = spread
}
