package optimise

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
)

// Speculate gives hot code a fast copy, which tests the guesses and then relies on them.
//
//	sum = sum + body.mass      if body is not a table of the usual shape then goto general end
//	                           mass = slot 7 of body
//	                           if mass is not a float then goto general end
//	                           sum = float_add sum, mass
//
// A test that fails leaves for the general copy, at a checkpoint: the place just after
// the latest instruction with an effect. What the fast copy did since then is done
// again, so it needs no undoing. The general copy comes back at the top of a loop, if
// the values there are what the fast copy expects.
//
// Both copies assign the same values, and a test assigns its operand again, narrowed.
// toSSA then tells these apart, and inference proves what the tests have shown.
func Speculate(p *Program) {
	for _, f := range p.Functions() {
		if slices.ContainsFunc(f.Blocks, f.IsHot) {
			newSpeculator(p, f).run()
		}
	}
}

// arrival is an edge of the fast copy whose jump has yet to be emitted.
type arrival struct {
	knowledge
	block *ir.Block
	at    *ir.Instr
	args  []*ir.Value
}

type speculator struct {
	emitter
	knowledge
	p      *Program
	source []*ir.Block
	tests  map[*ir.Value]*ir.Instr // the tests of types in the current block, by result
	liveIn [][]*ir.Value
	plan   *plan

	fast     []*ir.Block // by block of the input
	arrivals [][]arrival
	headers  map[*ir.Block]*header
	general  map[position]*ir.Block
	returns  map[position]*ir.Block // where the general copy goes back whatever it holds
	here     position
}

func newSpeculator(p *Program, f *ir.Function) *speculator {
	s := &speculator{
		emitter: emitter{f: f}, p: p, source: f.Blocks, liveIn: f.LiveIn(ir.Itself),
		arrivals: make([][]arrival, len(f.Blocks)), headers: map[*ir.Block]*header{},
		general: map[position]*ir.Block{}, returns: map[position]*ir.Block{},
	}
	s.plan = newPlan(p, f)
	f.Blocks = nil
	for _, block := range s.source {
		fast := f.NewBlock()
		fast.Params, fast.Once = slices.Clone(block.Params), block.Once
		s.fast = append(s.fast, fast)
	}
	return s
}

func (s *speculator) run() {
	for _, block := range s.source {
		switch {
		case block.Cold:
		case block.Once:
			s.meet(block)
			s.knowledge = newKnowledge()
			s.copyBlock(block)
		case s.meet(block):
			if s.at = block.Instrs[0]; block.ID == 0 {
				s.testParameters()
			}
			s.copyBlock(block)
		}
	}
	for _, block := range s.source {
		if !block.Once || block.Cold {
			s.copyGeneral(block)
		}
	}
	s.f.Speculated = true
	toSSA(s.f)
}

func (s *speculator) testParameters() {
	for _, param := range s.f.Params {
		if wanted := s.plan.soon[param]; wanted != 0 && !param.Guess.Types.May(ir.TypeNil) {
			s.requireType(param, wanted)
		}
	}
}

func (s *speculator) copyBlock(block *ir.Block) {
	s.tests = map[*ir.Value]*ir.Instr{}
	for index, in := range block.Instrs {
		s.here, s.at = position{block, index}, in
		in = in.Clone()
		for i, arg := range in.Args {
			in.Args[i] = s.resolved(arg)
		}
		if in.Spread && !s.typeOf(in.Args[len(in.Args)-1]).May(ir.TypePack) {
			in.Spread = false
		}
		switch {
		case in.Op == ir.OpJump || in.Op == ir.OpBranch:
			s.leave(block, in)
		case block.Once:
			s.append(in)
		default:
			s.process(in)
		}
	}
}

// keep emits an instruction as it is.
func (s *speculator) keep(in *ir.Instr) {
	s.realise(in.Args...)
	if in.Op == ir.OpNewCell && in.Result().Type == ir.TypeSlot {
		// A cell in the frame has to be one and the same for both copies.
		s.realiseAll()
		s.returns[s.here], s.knowledge = s.newBlock(), newKnowledge()
		s.jump(s.returns[s.here])
		s.block = s.returns[s.here]
		s.append(in)
		s.didEffect()
		return
	}
	hasEffect := !isRemovable(in) && in.Op != ir.OpKeep && !in.Op.IsTerminator()
	if hasEffect && s.p.WatchesLifetimes {
		// The collector may run, and a metatable may have gained a __mode.
		materialise(&s.emitter, s.virtuals, func(v *virtual) bool { return v.metatable != nil })
	}
	if s.appendTyped(in); hasEffect {
		s.didEffect()
	}
}

// leave ends a block with its jump or branch.
func (s *speculator) leave(block *ir.Block, in *ir.Instr) {
	if in.Op == ir.OpJump {
		s.depart(block.Succs[0])
		return
	}
	condition := in.Args[0]
	for i, taking := range branchTypes {
		if s.typeOf(condition).Is(taking) {
			s.depart(block.Succs[i])
			return
		}
	}
	in.Optional = false
	s.append(in)
	from, before := s.block, s.knowledge
	for i, edge := range block.Succs {
		s.block, s.knowledge = s.f.NewBlock(), before.clone()
		s.block.Once = from.Once
		if edge.To.Cold && !block.Once {
			from.Succs = append(from.Succs, ir.Edge{To: s.exit()})
			continue
		}
		from.Succs = append(from.Succs, ir.Edge{To: s.block})
		if test := s.tests[condition]; test != nil {
			s.assume(test.Args[0], [2]ir.Type{test.Mask, ^test.Mask}[i])
		} else if !block.Once && !s.typeOf(condition).Is(ir.TypeBool) {
			s.assume(condition, branchTypes[i])
		}
		s.depart(edge)
	}
}

// depart takes an edge of the input from the current block of the fast copy.
func (s *speculator) depart(edge ir.Edge) {
	args := make([]*ir.Value, len(edge.Args))
	for i, arg := range edge.Args {
		args[i] = s.resolved(arg)
	}
	target := edge.To
	for _, value := range s.liveIn[target.ID] {
		if earlier := s.same[value]; earlier != nil {
			s.move(value, s.resolved(earlier)) // which may have been narrowed since
		}
	}
	switch {
	case target.Cold && s.checkpoint != nil:
		s.jump(s.exit())
	case target.Cold:
		s.jump(s.generalEntry(target), args...)
	case target.ID <= s.here.block.ID:
		s.enterLoop(target, args)
	default:
		s.arrivals[target.ID] = append(s.arrivals[target.ID], arrival{s.knowledge, s.block, s.at, args})
	}
}
