package ir

import "slices"

// Order drops unreachable blocks and numbers the rest in reverse postorder, so
// that an edge leads to a lower or equal ID only if it closes a cycle. The general
// copy of a speculated function comes last, so its ways back count as such edges too.
func (f *Function) Order() {
	seen := make(map[*Block]bool, len(f.Blocks))
	var postorder, postponed []*Block
	postponing := f.Speculated
	var visit func(*Block)
	visit = func(block *Block) {
		if postponing && block.Cold {
			postponed = append(postponed, block)
		} else if !seen[block] {
			seen[block] = true
			for _, edge := range slices.Backward(block.Succs) {
				visit(edge.To)
			}
			postorder = append(postorder, block)
		}
	}
	visit(f.Blocks[0])
	slices.Reverse(postorder)
	first := len(postorder)
	postponing = false
	for _, block := range postponed {
		visit(block)
	}
	slices.Reverse(postorder[first:])
	for id, block := range postorder {
		block.ID = id
	}
	f.Blocks = postorder
}

// Incoming is an edge seen from its target.
type Incoming struct {
	From *Block
	Edge *Edge
}

// Predecessors returns the edges into each block, by Block.ID.
func (f *Function) Predecessors() [][]Incoming {
	incoming := make([][]Incoming, len(f.Blocks))
	for _, block := range f.Blocks {
		for i := range block.Succs {
			edge := &block.Succs[i]
			incoming[edge.To.ID] = append(incoming[edge.To.ID], Incoming{block, edge})
		}
	}
	return incoming
}

// SplitEdge puts a new block, holding only a jump, on an edge that leaves from.
func (f *Function) SplitEdge(from *Block, edge *Edge) *Block {
	middle := f.NewBlock()
	middle.Cold, middle.Once = from.Cold || edge.To.Cold, from.Once || edge.To.Once
	middle.Instrs = []*Instr{from.Terminator().Derive(OpJump, nil)}
	middle.Succs = []Edge{*edge}
	*edge = Edge{To: middle}
	return middle
}

// SplitBlock moves a block's instructions, from an index on, to a new block that follows it.
func (f *Function) SplitBlock(block *Block, index int) *Block {
	rest := f.NewBlock()
	rest.Cold, rest.Once, rest.Instrs, rest.Succs = block.Cold, block.Once, block.Instrs[index:], block.Succs
	block.Instrs = append(block.Instrs[:index:index], rest.Instrs[0].Derive(OpJump, nil))
	block.Succs = []Edge{{To: rest}}
	return rest
}

// IsHot reports whether a block may run often enough to be worth fast code.
func (f *Function) IsHot(block *Block) bool { return !f.Compact && !block.Cold && !block.Once }

// Settle visits every block that is pending, lowest first, until none is. A visit
// calls again for each block whose state it has changed.
func (f *Function) Settle(pending []*Block, visit func(block *Block, again func(*Block))) {
	isPending, next := make([]bool, len(f.Blocks)), len(f.Blocks)
	again := func(block *Block) { isPending[block.ID], next = true, min(next, block.ID) }
	for _, block := range pending {
		again(block)
	}
	for next < len(isPending) {
		id := next
		if next++; isPending[id] {
			isPending[id] = false
			visit(f.Blocks[id], again)
		}
	}
}
