package lower

// A goto ends the variables that are not in scope at its label, and jumps. The
// frontend has matched the two, and knows that none comes into scope on the way.

import "github.com/neap-lua/neap/frontend"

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

func (b *builder) labelStatement(s *frontend.Label) {
	b.endScope(b.depthAt(s))
	b.labelFor(s).reached = true // perhaps only by a later goto
	b.place(b.labelFor(s))
}

func (b *builder) gotoStatement(s *frontend.Goto) {
	depth := b.depthAt(s.Target)
	b.leave(depth)
	if s.Backward {
		b.keep(b.scope[:depth]) // the loop may have no way out
	}
	b.jump(b.labelFor(s.Target))
}
