package ir

import "slices"

// Dominators holds the ID of each block's immediate dominator, which is lower than its own.
type Dominators []int

// Dominators finds those of a function that is in Order.
func (f *Function) Dominators() Dominators { return DominatorsOf(f.Predecessors()) }

// DominatorsOf does the same for some of a function's edges. A block that they do not reach has -1.
//
// It is the simple form of Lengauer and Tarjan's algorithm (1979). Iterating to a fixed
// point is shorter, but takes cubic time on a jump table of gotos.
func DominatorsOf(incoming [][]Incoming) Dominators {
	vertices, reached := searchDepthFirst(incoming)
	for _, v := range slices.Backward(reached[1:]) {
		for _, pred := range incoming[v.id] {
			if from := &vertices[pred.From.ID]; from.semi != nil {
				if semi := from.lowest().semi; semi.number < v.semi.number {
					v.semi = semi
				}
			}
		}
		v.semi.waiting, v.ancestor = append(v.semi.waiting, v), v.parent
		for _, w := range v.parent.waiting {
			if w.dominator = w.lowest(); w.dominator.semi == w.semi {
				w.dominator = v.parent
			}
		}
		v.parent.waiting = v.parent.waiting[:0]
	}
	dominators := slices.Repeat(Dominators{-1}, len(incoming))
	dominators[0] = 0
	for _, v := range reached[1:] {
		if v.dominator != v.semi {
			v.dominator = v.dominator.dominator
		}
		dominators[v.id] = v.dominator.id
	}
	return dominators
}

// vertex is a block in the tree of a depth-first search.
type vertex struct {
	id, number int // number counts in the order of the search
	successors []*vertex
	parent     *vertex
	semi       *vertex   // its semidominator; nil if the search has not reached it
	waiting    []*vertex // those whose semidominator it is
	dominator  *vertex
	// The forest of the vertices that are done, with its paths compressed.
	ancestor, best *vertex
}

// searchDepthFirst returns the vertices by Block.ID, and those that it reaches in the order that it does.
func searchDepthFirst(incoming [][]Incoming) (vertices []vertex, reached []*vertex) {
	vertices = make([]vertex, len(incoming))
	for id, preds := range incoming {
		vertices[id].id = id
		for _, pred := range preds {
			from := &vertices[pred.From.ID]
			from.successors = append(from.successors, &vertices[id])
		}
	}
	var visit func(v, parent *vertex)
	visit = func(v, parent *vertex) {
		if v.semi == nil {
			v.number, v.parent, v.semi, v.best = len(reached), parent, v, v
			reached = append(reached, v)
			for _, next := range v.successors {
				visit(next, v)
			}
		}
	}
	visit(&vertices[0], nil)
	return vertices, reached
}

// lowest returns the vertex with the earliest semidominator on the way up to, but without, its root in the forest.
func (v *vertex) lowest() *vertex {
	if above := v.ancestor; above != nil && above.ancestor != nil {
		if best := above.lowest(); best.semi.number < v.best.semi.number {
			v.best = best
		}
		v.ancestor = above.ancestor
	}
	return v.best
}

// Dominates reports whether every path to b passes through a.
func (d Dominators) Dominates(a, b *Block) bool {
	id := b.ID
	for id > a.ID {
		id = d[id]
	}
	return id == a.ID
}
