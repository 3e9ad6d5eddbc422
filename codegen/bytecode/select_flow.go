package bytecode

import "github.com/neap-lua/neap/lower/ir"

// Only Loop, ForStep and IterateLoop jump backward, so only they have to check the state's limits.

func (s *selector) place(label int) int {
	s.labels[label] = len(s.steps)
	return label
}

func (s *selector) isBehind(block *ir.Block) bool { return s.labels[block.ID] != unplaced }

// layOut orders the blocks as in the source, except that the call of a generic
// for moves to the end of its loop, where one instruction tests and jumps.
func (s *selector) layOut() []*ir.Block {
	blocks := s.function.Blocks
	lastPredecessor := make([]int, len(blocks))
	for _, block := range blocks {
		for _, edge := range block.Succs {
			lastPredecessor[edge.To.ID] = block.ID
		}
	}
	layout, postponed := make([]*ir.Block, 0, len(blocks)), map[int][]*ir.Block{}
	for _, block := range blocks {
		latch := lastPredecessor[block.ID]
		if first := block.Instrs[0]; first.Op == ir.OpIterate && latch > block.ID && !s.crowded && blocks[latch].Instrs[0].Op != ir.OpIterate {
			s.rotated[block.Succs[1].To.ID] = first
			postponed[latch] = append([]*ir.Block{block}, postponed[latch]...)
		} else {
			layout = append(append(layout, block), postponed[block.ID]...)
		}
	}
	return layout
}

// startRotatedBody stands in for the move to the control variable, which IterateLoop does.
func (s *selector) startRotatedBody(iterate *ir.Instr) {
	s.add(opKeep).writes = s.listOf(iterate.Results)
	s.notes[iterate.Results[0].ID].usesLeft--
}

func (s *selector) iterateAtEnd(block *ir.Block, in *ir.Instr) {
	s.iterate(in)
	s.add(OpIterateLoop, in.Args[2].ID, in.Results[0].ID, block.Succs[1].To.ID)
	s.jump(block.Succs[0].To)
}

func (s *selector) jump(to *ir.Block) {
	if to != s.next {
		s.alwaysJump(to)
	}
}

func (s *selector) alwaysJump(to *ir.Block) {
	if s.isBehind(to) {
		s.add(OpLoop, to.ID)
	} else {
		s.add(OpJump, to.ID)
	}
}

// jumpWhen adds a conditional jump. One that would go backward takes a detour through a Loop.
func (s *selector) jumpWhen(op Opcode, to *ir.Block, operands ...int) {
	if !s.isBehind(to) {
		s.add(op, append(operands, to.ID)...)
		return
	}
	detour, past := s.newLabel(), s.newLabel()
	s.add(op, append(operands, detour)...)
	s.add(OpJump, past)
	s.place(detour)
	s.alwaysJump(to)
	s.place(past)
}

// branch ends a block with one of two opposite conditional jumps.
func (s *selector) branch(block *ir.Block, ifTrue, ifFalse Opcode, operands ...int) {
	op, taken, other := ifTrue, block.Succs[0].To, block.Succs[1].To
	if s.isBehind(taken) || taken == s.next && !s.isBehind(other) {
		op, taken, other = ifFalse, other, taken
	}
	s.jumpWhen(op, taken, operands...)
	s.jump(other)
}

func (s *selector) compareAndBranch(block *ir.Block, in *ir.Instr) {
	if in.Op != ir.OpEqual {
		op, left, right := s.variant(in, jumpIf)
		roles := op.Format().Operands
		s.branch(block, op, variants[variant{in.Op, roles[0], roles[1], jumpUnless}], left, right)
		return
	}
	left, right := in.Args[0], in.Args[1]
	if left.Const != nil {
		left, right = right, left // a constant has no __eq, so the order cannot show
	}
	if right.Const != nil && right.Const.Kind == ir.ConstNil {
		s.branch(block, OpJumpIfNil, OpJumpUnlessNil, s.register(left))
	} else if index, isNear := s.nearConstant(right); isNear {
		s.branch(block, OpJumpIfEqualRK, OpJumpUnlessEqualRK, s.register(left), index)
	} else {
		s.branch(block, OpJumpIfEqual, OpJumpUnlessEqual, s.register(left), s.register(right))
	}
}

// forPrepare starts a numeric for. A variable that the body never assigns is the hidden index itself.
func (s *selector) forPrepare(block *ir.Block, in *ir.Instr) {
	var state [3]int
	for i := range state {
		if hidden, given := in.Results[1+i], in.Args[i]; s.isDisposable(given) {
			state[i], s.notes[hidden.ID].alias = given.ID, int32(given.ID)
		} else {
			state[i] = s.move(hidden.ID, given)
		}
	}
	s.jumpWhen(OpForPrepare, block.Succs[1].To, state[:]...)
	s.notes[state[0]].loopHead = int32(s.place(s.newLabel()))
	if variable := in.Results[4]; variable.Variable != nil && variable.Variable.Reassigned {
		s.add(OpMove, variable.ID, state[0])
	} else {
		s.notes[variable.ID].alias = int32(state[0])
	}
	s.jump(block.Succs[0].To)
}

func (s *selector) forStep(block *ir.Block, in *ir.Instr) {
	index := s.id(in.Args[0])
	s.add(OpForStep, index, s.id(in.Args[1]), s.id(in.Args[2]), int(s.notes[index].loopHead))
	s.jump(block.Succs[1].To)
}
