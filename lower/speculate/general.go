package speculate

import (
	"maps"
	"slices"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
	"github.com/neap-lua/neap/lower/ssa"
)

// position is the place before an instruction of the input.
type position struct {
	block *ir.Block
	index int
}

// checkpoint is where the general copy takes over.
type checkpoint struct {
	position
	virtuals map[*ir.Value]*virtual // the tables that it expects to exist
	exit     *ir.Block
}

func (s *speculator) setCheckpoint(at position) {
	s.checkpoint = &checkpoint{position: at, virtuals: maps.Clone(s.virtuals)}
}

// didEffect says that the current instruction must not be done again.
func (s *speculator) didEffect() {
	s.setCheckpoint(position{s.here.block, s.here.index + 1})
	s.available = map[expression]*ir.Value{}
}

func (s *speculator) generalAt(at position) *ir.Block {
	if s.general[at] == nil {
		s.general[at] = s.Func.NewBlock()
		s.general[at].Cold = true
	}
	return s.general[at]
}

// exit returns the way to the current checkpoint.
func (s *speculator) exit() *ir.Block {
	c := s.checkpoint
	if c.exit == nil {
		stub := &ssa.Emitter{Func: s.Func, Block: s.Func.NewBlock(), At: s.At}
		stub.Block.Cold, c.exit = true, stub.Block
		materialise(stub, maps.Clone(c.virtuals), func(*virtual) bool { return true })
		stub.Jump(s.generalAt(c.position))
	}
	return c.exit
}

// generalEntry returns the start of a block's general copy, which has its parameters.
func (s *speculator) generalEntry(block *ir.Block) *ir.Block {
	if block.Once && !block.Cold {
		return s.fast[block.ID]
	}
	entry := s.generalAt(position{block, -1})
	entry.Params = slices.Clone(block.Params)
	return entry
}

func (s *speculator) copyGeneral(block *ir.Block) {
	s.Block, s.At, s.knowledge = s.generalEntry(block), block.Instrs[0], newKnowledge()
	if s.plan.loops[block] != nil {
		s.Effect(ir.OpPrimitive).Primitive = primitive.Poll
	}
	if h := s.headers[block]; h != nil && h.isRejoined {
		s.rejoin(block, h)
	}
	for index, in := range block.Instrs {
		s.At = in
		if next := s.general[position{block, index}]; next != nil {
			s.Jump(next)
			s.Block = next
		}
		if fast := s.returns[position{block, index}]; fast != nil {
			s.Jump(fast)
			s.Block = s.NewBlock()
		}
		s.Append(in.Clone())
		if h := s.headers[block]; h != nil && h.cursor != nil && index == 0 {
			s.Move(h.cursor, s.Primitive("rt_cursor_after", ir.TypeInt, in.Args[1], in.Result()).Result())
		}
	}
	succs := block.Succs
	if last := s.Block.Terminator(); last.Op == ir.OpBranch && last.Optional {
		last.Op, last.Args, succs = ir.OpJump, nil, succs[1:]
	}
	for _, edge := range succs {
		s.Block.Succs = append(s.Block.Succs, ir.Edge{To: s.generalEntry(edge.To), Args: slices.Clone(edge.Args)})
	}
}
