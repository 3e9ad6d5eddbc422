package optimise

import (
	"maps"
	"slices"

	"github.com/neap-lua/neap/lower/ir"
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
		s.general[at] = s.f.NewBlock()
		s.general[at].Cold = true
	}
	return s.general[at]
}

// exit returns the way to the current checkpoint.
func (s *speculator) exit() *ir.Block {
	c := s.checkpoint
	if c.exit == nil {
		stub := &emitter{f: s.f, block: s.f.NewBlock(), at: s.at}
		stub.block.Cold, c.exit = true, stub.block
		materialise(stub, maps.Clone(c.virtuals), func(*virtual) bool { return true })
		stub.jump(s.generalAt(c.position))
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
	s.block, s.at, s.knowledge = s.generalEntry(block), block.Instrs[0], newKnowledge()
	if s.plan.loops[block] != nil {
		s.effect(ir.OpPrimitive).Primitive = pollPrimitive
	}
	if h := s.headers[block]; h != nil && h.isRejoined {
		s.rejoin(block, h)
	}
	for index, in := range block.Instrs {
		s.at = in
		if next := s.general[position{block, index}]; next != nil {
			s.jump(next)
			s.block = next
		}
		if fast := s.returns[position{block, index}]; fast != nil {
			s.jump(fast)
			s.block = s.newBlock()
		}
		s.append(in.Clone())
		if h := s.headers[block]; h != nil && h.cursor != nil && index == 0 {
			s.move(h.cursor, s.primitive("rt_cursor_after", ir.TypeInt, in.Args[1], in.Result()).Result())
		}
	}
	succs := block.Succs
	if last := s.block.Terminator(); last.Op == ir.OpBranch && last.Optional {
		last.Op, last.Args, succs = ir.OpJump, nil, succs[1:]
	}
	for _, edge := range succs {
		s.block.Succs = append(s.block.Succs, ir.Edge{To: s.generalEntry(edge.To), Args: slices.Clone(edge.Args)})
	}
}
