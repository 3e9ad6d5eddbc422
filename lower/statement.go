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
		b.labelStatement(s)
	}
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
