package optimise

import (
	"maps"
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

// knowledge is what holds at one point of the fast copy.
type knowledge struct {
	types      map[*ir.Value]ir.Type   // where less than the proven type
	same       map[*ir.Value]*ir.Value // a constant, or an earlier value
	available  map[expression]*ir.Value
	virtuals   map[*ir.Value]*virtual
	typeNames  map[*ir.Value]*ir.Value // from a result of type() to its argument
	checkpoint *checkpoint
}

func newKnowledge() knowledge {
	return knowledge{
		types: map[*ir.Value]ir.Type{}, same: map[*ir.Value]*ir.Value{},
		available: map[expression]*ir.Value{}, virtuals: map[*ir.Value]*virtual{}, typeNames: map[*ir.Value]*ir.Value{},
	}
}

func (k knowledge) clone() knowledge {
	return knowledge{maps.Clone(k.types), maps.Clone(k.same), maps.Clone(k.available), maps.Clone(k.virtuals), maps.Clone(k.typeNames), k.checkpoint}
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

func (s *speculator) typeOf(value *ir.Value) ir.Type {
	for s.same[value] != nil {
		value = s.same[value]
	}
	if t, isNarrower := s.types[value]; isNarrower {
		return t
	}
	return value.Type
}

// resolved returns the constant or the earliest value that a value is known to be.
func (s *speculator) resolved(value *ir.Value) *ir.Value {
	for s.same[value] != nil {
		value = s.same[value]
	}
	switch s.typeOf(value) {
	case ir.TypeNil:
		return ir.Nil()
	case ir.TypeTrue, ir.TypeFalse:
		return ir.Bool(s.typeOf(value) == ir.TypeTrue)
	default:
		return value
	}
}

// learn notes the type of a value that has just been assigned.
func (s *speculator) learn(value *ir.Value, t ir.Type) {
	if t&value.Type != 0 {
		t &= value.Type
	}
	s.types[value] = t
}

// assign makes a result stand for another value.
func (s *speculator) assign(result, value *ir.Value) {
	value = s.resolved(value)
	s.learn(result, s.typeOf(value))
	if table := s.virtuals[value]; table != nil {
		s.virtuals[result] = table
		return
	}
	if s.move(result, value); mayStandFor(value, result) {
		s.same[result] = value
	}
}

// mayStandFor reports whether a value is as well described as another that it is the same as.
func mayStandFor(value, other *ir.Value) bool {
	return value.Const != nil || value.Guess != nil && value.Type.Is(other.Type) && !value.Type.May(ir.TypePack) && other.Known == nil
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

// require leaves for the general copy unless a condition holds.
func (s *speculator) require(condition *ir.Value) { s.guard(condition, s.exit()) }

// requireType leaves unless a value is in a set of types.
func (s *speculator) requireType(value *ir.Value, mask ir.Type) {
	if !s.typeOf(value).Is(mask) {
		s.requireOrElse(s.resolved(value), mask, s.exit())
	}
}

func (s *speculator) requireOrElse(value *ir.Value, mask ir.Type, otherwise *ir.Block) {
	s.realise(value)
	s.guard(s.isType(value, mask), otherwise)
	s.assume(value, mask)
}

// assume narrows a value to what a test has shown.
func (s *speculator) assume(value *ir.Value, mask ir.Type) {
	value = s.resolved(value)
	if t := s.typeOf(value); value.Const == nil && !t.Is(mask) && s.virtuals[value] == nil {
		s.append(s.at.Derive(ir.OpNarrow, []*ir.Value{value}, value)).Mask = mask
		if s.types[value] = t & mask; t&mask == 0 { // the test never passes
			s.types[value] = mask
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
		materialise(&s.emitter, s.virtuals, func(*virtual) bool { return true })
		s.returns[s.here], s.knowledge = s.newBlock(), newKnowledge()
		s.jump(s.returns[s.here])
		s.block = s.returns[s.here]
		s.append(in)
		s.didEffect()
		return
	}
	s.appendTyped(in)
	if !isRemovable(in) && in.Op != ir.OpKeep && !in.Op.IsTerminator() {
		s.didEffect()
	}
}

// appendTyped emits an instruction, and notes the types that its results have here.
func (s *speculator) appendTyped(in *ir.Instr) {
	s.append(in)
	types := make([]ir.Type, len(in.Args))
	for i, arg := range in.Args {
		types[i] = s.typeOf(arg)
	}
	for i, result := range in.Results {
		if t := resultType(in, types, i); t != ir.TypeAny && t != 0 {
			s.learn(result, t)
		}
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
	in.Guarded = false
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
	}
	succs := block.Succs
	if last := s.block.Terminator(); last.Op == ir.OpBranch && last.Guarded {
		last.Op, last.Args, succs = ir.OpJump, nil, succs[1:]
	}
	for _, edge := range succs {
		s.block.Succs = append(s.block.Succs, ir.Edge{To: s.generalEntry(edge.To), Args: slices.Clone(edge.Args)})
	}
}
