package bytecode

import "github.com/neap-lua/neap/lower/ir"

// A selector turns a function's IR into steps.
type selector struct {
	*plan
	function  *ir.Function
	notes     []valueNotes                   // by the ID of an IR value
	constants [ir.ConstString]map[uint64]int // by kind and bits
	texts     map[string]int
	rotated   []*ir.Instr // by the ID of a loop's body: its Iterate, if that has moved to the end
	next      *ir.Block   // the block that is laid out after the current one
	line      int32
	openPack  bool // a call's pack has yet to be used
}

// valueNotes is what the selector knows of an IR value. A 0 means that a field does not apply.
type valueNotes struct {
	usesLeft int32 // reads that have yet to be selected
	upvalue  int32 // 1 + the upvalue that it is the cell of
	alias    int32 // for the state and the variable of a numeric for: the value that stands in for it
	loopHead int32 // for the index of a numeric for: the label that ForStep jumps to
	self     int32 // for the result of a Method: the copy of its receiver
	window   int32 // for the pack of a call: that call's window
}

func (s *selector) run(p *plan, function *ir.Function) {
	*s = selector{
		plan: p, function: function, notes: zeroed(s.notes, function.NumValues),
		constants: s.constants, texts: emptied(s.texts), rotated: zeroed(s.rotated, len(function.Blocks)),
	}
	for kind, known := range s.constants {
		s.constants[kind] = emptied(known)
	}
	for _, in := range function.Instrs() {
		for _, arg := range in.Args {
			if arg.Const == nil {
				s.notes[arg.ID].usesLeft++
				s.values[arg.ID].isVariable = arg.Variable != nil
			}
		}
	}
	layout := s.layOut()
	for i, block := range layout {
		if s.next = nil; i+1 < len(layout) {
			s.next = layout[i+1]
		}
		s.selectBlock(block)
	}
}

// add appends a step. The pointer is good until the next one.
func (s *selector) add(op Opcode, operands ...int) *step {
	if op != opKeep && len(operands) != op.Format().scalars() {
		panic("bytecode: the wrong number of operands for " + op.Format().Name)
	}
	s.steps = append(s.steps, step{op: op, line: s.line})
	added := &s.steps[len(s.steps)-1]
	for i, operand := range operands {
		added.operands[i] = int32(operand)
	}
	return added
}

func (s *selector) selectBlock(block *ir.Block) {
	s.place(block.ID)
	instrs := block.Instrs
	if iterate := s.rotated[block.ID]; iterate != nil {
		s.startRotatedBody(iterate)
		instrs = instrs[1:]
	}
	for len(instrs) > 0 {
		s.line = instrs[0].Pos.Line
		taken := s.selectFused(block, instrs)
		if taken == 0 {
			s.selectOne(block, instrs[0])
			taken = 1
		}
		for _, in := range instrs[:taken] {
			for _, arg := range in.Args {
				if arg.Const == nil {
					s.notes[arg.ID].usesLeft--
				}
			}
		}
		instrs = instrs[taken:]
	}
}

// feeds reports whether an instruction's result is a temporary that only the next one reads, as its first argument.
func (s *selector) feeds(in, next *ir.Instr) bool {
	return len(next.Args) > 0 && next.Args[0] == in.Results[0] && s.isLastUse(in.Results[0])
}

func (s *selector) isLastUse(v *ir.Value) bool {
	return v.Const == nil && v.Variable == nil && s.notes[v.ID].usesLeft == 1
}

// isDisposable reports whether an operand's last reader may decide its register, and change its content.
func (s *selector) isDisposable(v *ir.Value) bool {
	return s.isLastUse(v) && s.id(v) == v.ID && s.values[v.ID].window == noWindow
}

// selectFused selects several instructions as one, and returns how many.
func (s *selector) selectFused(block *ir.Block, instrs []*ir.Instr) int {
	if len(instrs) < 2 {
		return 0
	}
	in, next := instrs[0], instrs[1]
	switch in.Op {
	case ir.OpEqual, ir.OpLess, ir.OpLessEqual:
		if next.Op == ir.OpBranch && s.feeds(in, next) {
			s.compareAndBranch(block, in)
			return 2
		}
	case ir.OpCellGet:
		if upvalue := int(s.notes[in.Args[0].ID].upvalue); upvalue != 0 && next.Op == ir.OpGet && s.feeds(in, next) && s.getFromUpvalue(upvalue-1, next) {
			return 2
		}
	case ir.OpForPrepare:
		s.forPrepare(block, in)
		return 2
	case ir.OpForStep:
		s.forStep(block, in)
		return 2
	case ir.OpIterate:
		if len(block.Succs) == 2 && s.rotated[block.Succs[1].To.ID] == in {
			s.iterateAtEnd(block, in)
			return len(instrs)
		}
	default:
	}
	return 0
}

var unaryOpcodes = map[ir.Op]Opcode{
	ir.OpNegate: OpNegate, ir.OpBitNot: OpBitNot, ir.OpNot: OpNot, ir.OpLength: OpLength, ir.OpNewCell: OpNewCell,
}

func (s *selector) selectOne(block *ir.Block, in *ir.Instr) {
	switch in.Op {
	case ir.OpMove:
		s.move(in.Results[0].ID, in.Args[0])
	case ir.OpNegate, ir.OpBitNot, ir.OpNot, ir.OpLength, ir.OpNewCell:
		s.add(unaryOpcodes[in.Op], in.Results[0].ID, s.register(in.Args[0])).named = in
	case ir.OpConcat:
		concat := s.add(OpConcat, in.Results[0].ID, len(in.Args))
		concat.reads, concat.named = s.listOf(in.Args), in
	case ir.OpEqual:
		s.add(OpEqual, in.Results[0].ID, s.register(in.Args[0]), s.register(in.Args[1]))
	case ir.OpGet, ir.OpMethod, ir.OpSet:
		s.access(in)
	case ir.OpNewTable, ir.OpDataTable, ir.OpInitField, ir.OpInitItems:
		s.construct(in)
	case ir.OpCapture, ir.OpCellGet, ir.OpCellSet, ir.OpClosure:
		s.share(in)
	case ir.OpCall, ir.OpTailCall, ir.OpUnpack, ir.OpIterate, ir.OpReturn:
		s.transfer(in)
	case ir.OpMarkClose, ir.OpClose, ir.OpKeep:
		s.scope(in)
	case ir.OpJump:
		s.jump(block.Succs[0].To)
	case ir.OpBranch:
		s.branch(block, OpJumpIf, OpJumpUnless, s.register(in.Args[0]))
	default:
		op, left, right := s.variant(in, asValue)
		s.add(op, in.Results[0].ID, left, right).named = in
	}
}

func (s *selector) share(in *ir.Instr) {
	switch in.Op {
	case ir.OpCapture:
		s.notes[in.Results[0].ID].upvalue = int32(in.Index) + 1
	case ir.OpClosure:
		s.add(OpClosure, in.Results[0].ID, len(in.Args), len(s.children)).reads = s.listOf(in.Args)
		s.children, s.prototype.Children = append(s.children, in.Function), append(s.prototype.Children, nil)
	case ir.OpCellGet:
		if upvalue := int(s.notes[in.Args[0].ID].upvalue); upvalue != 0 {
			s.add(OpGetUpvalue, in.Results[0].ID, upvalue-1)
		} else {
			s.add(OpGetCell, in.Results[0].ID, in.Args[0].ID)
		}
	default:
		if upvalue := int(s.notes[in.Args[0].ID].upvalue); upvalue != 0 {
			s.add(OpSetUpvalue, upvalue-1, s.register(in.Args[1]))
		} else {
			s.add(OpSetCell, in.Args[0].ID, s.register(in.Args[1]))
		}
	}
}

func (s *selector) scope(in *ir.Instr) {
	switch {
	case in.Op == ir.OpKeep:
		s.add(opKeep).reads = s.listOf(in.Args)
	case in.Op == ir.OpMarkClose:
		s.add(OpMarkClose, s.register(in.Args[0])).named = in
	case s.openPack:
		s.add(OpCloseUnderPack, s.register(in.Args[0]))
	default:
		s.add(OpClose, s.register(in.Args[0]))
	}
}
