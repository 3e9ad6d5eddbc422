// Package speculate gives hot code a fast copy, which tests guesses and then relies on them.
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
// It is one walk over the blocks in order, which carries what is known at the current point.
// Three invariants keep the copies in step:
//
//  1. Nothing between a checkpoint and a test has an effect. Whatever emits one calls
//     didEffect or didStore.
//  2. Every way to the top of a fast loop goes through admit, which establishes all that its
//     header promises.
//  3. Both copies assign the same values, and a test assigns its operand again, narrowed.
//     ssa.Restore then tells these apart, and inference proves what the tests have shown.
package speculate

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/ssa"
)

// Facts is what is proven of the whole program.
type Facts struct {
	// WatchesLifetimes says that weak tables or finalizers may exist.
	WatchesLifetimes bool
	// Pristine has the library functions, such as "math.floor", that are never replaced.
	Pristine map[string]bool
}

// Program gives each function with hot code its fast copy. The guesses must be up to date.
func Program(program *ir.Program, facts Facts) {
	for _, f := range program.Functions() {
		if slices.ContainsFunc(f.Blocks, f.IsHot) {
			newSpeculator(facts, f).run()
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
	ssa.Emitter
	knowledge
	Facts
	source []*ir.Block
	liveIn [][]*ir.Value
	plan   *plan

	fast     []*ir.Block // by block of the input
	arrivals [][]arrival
	headers  map[*ir.Block]*header
	general  map[position]*ir.Block
	returns  map[position]*ir.Block // where the general copy goes back whatever it holds
	here     position
}

func newSpeculator(facts Facts, f *ir.Function) *speculator {
	s := &speculator{
		Emitter: ssa.Emitter{Func: f}, Facts: facts, source: f.Blocks, liveIn: f.LiveIn(ir.Itself),
		arrivals: make([][]arrival, len(f.Blocks)), headers: map[*ir.Block]*header{},
		general: map[position]*ir.Block{}, returns: map[position]*ir.Block{},
	}
	s.plan = newPlan(facts, f)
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
			if s.At = block.Instrs[0]; block.ID == 0 {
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
	s.Func.Speculated = true
	ssa.Restore(s.Func)
}

func (s *speculator) testParameters() {
	for _, param := range s.Func.Params {
		if wanted := s.plan.soon[param]; wanted != 0 && !param.Guess.Types.May(ir.TypeNil) {
			s.requireType(param, wanted)
		}
	}
}

func (s *speculator) copyBlock(block *ir.Block) {
	s.sources = map[*ir.Value]*ir.Instr{}
	for index, in := range block.Instrs {
		s.here, s.At = position{block, index}, in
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
			s.Append(in)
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
		s.returns[s.here], s.knowledge = s.NewBlock(), newKnowledge()
		s.Jump(s.returns[s.here])
		s.Block = s.returns[s.here]
		s.Append(s.here.block.Instrs[s.here.index].Clone()) // whose operand the fast copy has not resolved
		s.didEffect()
		return
	}
	hasEffect := !ssa.IsRemovable(in) && in.Op != ir.OpKeep && !in.Op.IsTerminator()
	if hasEffect && s.WatchesLifetimes {
		// The collector may run, and a metatable may have gained a __mode.
		materialise(&s.Emitter, s.virtuals, func(v *virtual) bool { return v.metatable != nil })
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
	for i, taking := range ir.BranchTypes {
		if s.typeOf(condition).Is(taking) {
			s.depart(block.Succs[i])
			return
		}
	}
	in.Optional = false
	s.Append(in)
	from, before := s.Block, s.knowledge
	for i, edge := range block.Succs {
		s.Block, s.knowledge = s.Func.NewBlock(), before.clone()
		s.Block.Once = from.Once
		if edge.To.Cold && !block.Once {
			from.Succs = append(from.Succs, ir.Edge{To: s.exit()})
			continue
		}
		from.Succs = append(from.Succs, ir.Edge{To: s.Block})
		if test := s.sources[condition]; test != nil && test.Op == ir.OpIsType {
			s.assume(test.Args[0], [2]ir.Type{test.Mask, ^test.Mask}[i])
		} else if !block.Once && !s.typeOf(condition).Is(ir.TypeBool) {
			s.assume(condition, ir.BranchTypes[i])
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
			s.Move(value, s.resolved(earlier)) // which may have been narrowed since
		}
	}
	switch {
	case target.Cold && s.checkpoint != nil:
		s.Jump(s.exit())
	case target.Cold:
		s.Jump(s.generalEntry(target), args...)
	case target.ID <= s.here.block.ID:
		s.enterLoop(target, args)
	default:
		s.arrivals[target.ID] = append(s.arrivals[target.ID], arrival{s.knowledge, s.Block, s.At, args})
	}
}
