package lower

// Loops become branches, and their hidden state ordinary registers:
//
//	for i = a, b do X end           runs, state, i = forprepare a, b, 1; branch runs, body, exit
//	                                body: X; runs, state, i = forstep state; branch runs, body, exit
//
//	for k in f, s, c do X end       top: k = iterate f, s, c; branch (eq k, nil), exit, body
//	                                body: c = k; X; jump top

import (
	"slices"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower/ir"
)

// loop is where a break goes.
type loop struct {
	exit      *label
	depth     int // of the scope there
	isGeneric bool
}

// loopBody lowers a loop's statements, and leaves their scope open.
func (b *builder) loopBody(body *frontend.Block, this loop) {
	b.loops = append(b.loops, this)
	b.statements(body)
	b.loops = b.loops[:len(b.loops)-1]
	b.pos = position(body.Last)
}

// inGenericFor reports whether a generic for is open. PUC Lua makes no tail call there.
func (b *builder) inGenericFor() bool {
	return slices.ContainsFunc(b.loops, func(open loop) bool { return open.isGeneric })
}

// loopBack takes the back edge. Without an exit test nothing later would keep the variables in scope alive.
func (b *builder) loopBack(top *label, hasExitTest bool) {
	if !hasExitTest {
		b.keep(b.scope)
	}
	b.jump(top)
}

func (b *builder) while(s *frontend.While) {
	top, body, exit, depth := b.newLabel(), b.newLabel(), b.newLabel(), len(b.scope)
	b.place(top)
	b.condition(s.Condition, body, exit)
	hasExitTest := exit.reached
	b.place(body)
	b.loopBody(&s.Body, loop{exit: exit, depth: depth})
	b.endScope(depth)
	b.loopBack(top, hasExitTest)
	b.place(exit)
}

func (b *builder) repeat(s *frontend.Repeat) {
	top, again, finished, exit, depth := b.newLabel(), b.newLabel(), b.newLabel(), b.newLabel(), len(b.scope)
	b.place(top)
	b.loopBody(&s.Body, loop{exit: exit, depth: depth})
	b.condition(s.Condition, finished, again)
	b.pos = position(s.Last)
	inner := b.scope
	b.place(again)
	b.endScope(depth)
	b.loopBack(top, finished.reached)
	b.scope = inner
	b.place(finished)
	b.endScope(depth)
	b.place(exit)
}

func (b *builder) numericFor(s *frontend.NumericFor) {
	start, limit, step := b.value(s.Start), b.value(s.Limit), ir.Int(1)
	if s.Step != nil {
		step = b.value(s.Step)
	}
	body, exit, depth := b.newLabel(), b.newLabel(), len(b.scope)
	runs, state, variable := b.newValue(), b.temporaries(3), b.initial(&s.Variable)
	b.pos = ir.Pos{Line: s.Body.First.Line, Column: s.First.Column}
	b.emit(ir.OpForPrepare, start, limit, step).Results = b.operands.List(runs, state[0], state[1], state[2], variable)
	b.branch(runs, body, exit)

	b.place(body)
	b.declare(&s.Variable, variable)
	b.loopBody(&s.Body, loop{exit: exit, depth: depth})
	b.endScope(depth)
	runsAgain := b.newValue()
	b.pos = position(s.First)
	b.emit(ir.OpForStep, state...).Results = b.operands.List(runsAgain, state[0], variable)
	b.branch(runsAgain, body, exit)
	b.place(exit)
}

// forState evaluates a generic for's list to its iterator, state and control
// value, and brings the fourth value into scope if there can be one.
func (b *builder) forState(s *frontend.GenericFor) []*ir.Value {
	const closing = 3
	list := s.Values.Items
	mayClose := frontend.IsMultiple(list[len(list)-1])
	if len(list) > closing {
		literal, isLiteral := list[closing].(*frontend.Literal)
		mayClose = !isLiteral || literal.IsTrue()
	}
	if !mayClose {
		state := b.temporaries(closing)
		b.fill(state, list)
		return state
	}
	state := b.temporaries(closing + 1)
	b.fill(state, list)
	b.pos = ir.Pos{Line: s.Body.First.Line, Column: s.First.Column}
	b.scope = append(b.scope, scoped{
		level:  s.Variables.Bindings[0].Level - 1,
		closes: b.markClose(state[closing], frontend.ForStateName),
	})
	return state[:closing:closing]
}

func (b *builder) genericFor(s *frontend.GenericFor) {
	top, body, exit, outerDepth := b.newLabel(), b.newLabel(), b.newLabel(), len(b.scope)
	state := b.forState(s)
	control, depth := state[2], len(b.scope)

	b.place(top)
	variables := b.initials(s.Variables.Bindings)
	b.pos = position(s.Values.First)
	iterate := b.emit(ir.OpIterate, state...)
	iterate.Results, iterate.Names = variables, []ir.Name{{Kind: "for iterator", Text: "for iterator"}}
	b.branch(b.result(b.emit(ir.OpEqual, variables[0], ir.Nil()), destination{}), exit, body)

	b.place(body)
	b.move(variables[0], destination{value: control})
	b.declareAll(s.Variables.Bindings, variables)
	b.loopBody(&s.Body, loop{exit: exit, depth: depth, isGeneric: true})
	b.endScope(depth)
	b.jump(top)

	b.place(exit)
	b.pos = position(s.Last)
	b.endScope(outerDepth)
}
