package lower

import (
	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower/ir"
)

// scopedBlock lowers a block whose scope began at the given depth.
func (b *builder) scopedBlock(block *frontend.Block, depth int) {
	b.statements(block)
	b.pos = position(block.Last)
	b.endScope(depth)
}

func (b *builder) statements(block *frontend.Block) {
	for _, statement := range block.Statements {
		b.pos = position(statement.Extent().First)
		b.statement(statement)
	}
}

func (b *builder) statement(statement frontend.Statement) {
	switch s := statement.(type) {
	case *frontend.Local:
		b.local(s)
	case *frontend.LocalFunction:
		b.localFunction(s)
	case *frontend.Assignment:
		b.assign(s.Targets, s.Values, ir.Pos{Line: s.Last.Line, Column: s.First.Column})
	case *frontend.FunctionStatement:
		b.assignOne(b.target(s.Name.Target), &s.Function, position(s.First))
	case *frontend.CallStatement:
		b.prepare(s.Call).emit(b)
	case *frontend.Return:
		b.returnStatement(s)
	case *frontend.Do:
		b.scopedBlock(&s.Body, len(b.scope))
	case *frontend.If:
		b.ifStatement(s)
	case *frontend.While:
		b.while(s)
	case *frontend.Repeat:
		b.repeat(s)
	case *frontend.NumericFor:
		b.numericFor(s)
	case *frontend.GenericFor:
		b.genericFor(s)
	case *frontend.Break:
		innermost := b.loops[len(b.loops)-1]
		b.leave(innermost.depth)
		b.jump(innermost.exit)
	case *frontend.Goto:
		b.gotoStatement(s)
	case *frontend.Label:
		b.endScope(b.depthAt(s))
		b.labelFor(s).reached = true // perhaps only by a later goto
		b.place(b.labelFor(s))
	}
}

func (b *builder) local(s *frontend.Local) {
	bindings, list := s.Variables, s.Values
	if last := len(bindings) - 1; bindings[last].Constant != nil {
		bindings, list = bindings[:last], list[:last]
	}
	registers := b.initials(bindings)
	b.fill(registers, list)
	b.pos.Line = s.Last.Line
	b.declareAll(bindings, registers)
}

func (b *builder) initials(bindings []*frontend.Binding) []*ir.Value {
	registers := b.operands.Make(len(bindings))
	for i, binding := range bindings {
		registers[i] = b.initial(binding)
	}
	return registers
}

func (b *builder) declareAll(bindings []*frontend.Binding, registers []*ir.Value) {
	for i, binding := range bindings {
		b.declare(binding, registers[i])
	}
}

func (b *builder) localFunction(s *frontend.LocalFunction) {
	binding := &s.Variable
	register := b.initial(binding)
	if b.inCell(binding) {
		b.declare(binding, ir.Nil())
		b.write(binding, b.closure(&s.Function, destination{value: register}))
		return
	}
	b.declare(binding, b.closure(&s.Function, destination{value: register}))
}

func (b *builder) ifStatement(s *frontend.If) {
	done := b.newLabel()
	for i := range s.Clauses {
		body, next := b.newLabel(), b.newLabel()
		b.condition(s.Clauses[i].Condition, body, next)
		b.place(body)
		b.scopedBlock(&s.Clauses[i].Body, len(b.scope))
		b.jump(done)
		b.place(next)
	}
	if len(s.Else.Statements) > 0 {
		b.scopedBlock(&s.Else, len(b.scope))
	}
	b.place(done)
}

func (b *builder) labelFor(node *frontend.Label) *label {
	if b.labels == nil {
		b.labels = map[*frontend.Label]*label{}
	}
	if b.labels[node] == nil {
		b.labels[node] = b.newLabel()
	}
	return b.labels[node]
}

// depthAt returns how many of the variables in scope are also in scope at a label.
func (b *builder) depthAt(node *frontend.Label) int {
	depth := len(b.scope)
	for depth > 0 && b.scope[depth-1].level >= node.Level {
		depth--
	}
	return depth
}

func (b *builder) gotoStatement(s *frontend.Goto) {
	depth := b.depthAt(s.Target)
	b.leave(depth)
	if s.Backward {
		b.keep(b.scope[:depth]) // the loop may have no way out
	}
	b.jump(b.labelFor(s.Target))
}
