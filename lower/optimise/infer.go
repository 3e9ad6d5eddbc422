package optimise

import "github.com/neap-lua/neap/lower/ir"

// fact is what is proven about a value: its possible types, and its code if it
// is a function and can only be one.
type fact struct {
	types ir.Type
	code  *ir.Function
}

var anything = fact{types: ir.TypeAny}

// place is storage that outlives an instruction: a parameter, result, context
// field, cell or static.
type place struct {
	fact
	readers map[*summary]bool
	lost    bool // unseen code may read it
}

// summary is the state of one function's inference.
type summary struct {
	f        *ir.Function
	values   []fact
	reached  []bool
	params   []place
	captures []place
	results  []*place
	// Its returns give between fewest and most results, or any number if open.
	fewest, most     int
	returns, open    bool
	resultsLost      bool
	callers          map[*summary]bool
	called, enqueued bool
	isActive         bool // its analysis has begun and not ended
}

// inference is sparse conditional constant propagation (Wegman and Zadeck) over
// types, for a whole program. Everything starts as never computed and only grows.
//
// A function's parameters are what its known callers pass, until it is exposed:
// until one of its closures goes where the inference loses track of it.
type inference struct {
	p         *Program
	summaries map[*ir.Function]*summary
	cells     map[*ir.Variable]*place
	statics   []place
	queue     []*summary
	current   *summary
	changed   bool
}

// infer sets the Type and Known of every value, and Exposed of every function.
func infer(p *Program) map[*ir.Function]*summary {
	n := &inference{
		p:         p,
		summaries: map[*ir.Function]*summary{},
		cells:     map[*ir.Variable]*place{},
		statics:   make([]place, p.Statics),
	}
	functions := p.Functions()
	for _, f := range functions {
		f.Exposed = false
		n.summaries[f] = &summary{
			f:        f,
			values:   make([]fact, f.NumValues),
			reached:  make([]bool, len(f.Blocks)),
			params:   make([]place, len(f.Params)),
			captures: make([]place, len(f.Captures)),
			callers:  map[*summary]bool{},
		}
	}
	for _, f := range functions {
		if f.Parent == nil || p.IgnoresCallers || p.InspectsFrames {
			n.expose(f)
		}
	}
	for len(n.queue) > 0 {
		s := n.queue[0]
		n.queue = n.queue[1:]
		n.update(s)
	}
	for _, s := range n.summaries {
		s.publish()
	}
	return n.summaries
}

func (s *summary) publish() {
	set := func(values []*ir.Value) {
		for _, value := range values {
			value.Type, value.Known = s.values[value.ID].types, s.values[value.ID].code
		}
	}
	set(s.f.Inputs())
	for _, block := range s.f.Blocks {
		set(block.Params)
		for _, in := range block.Instrs {
			set(in.Results)
		}
	}
}

// hasArity reports whether the number of the function's results never varies.
func (s *summary) hasArity() bool { return !s.open && s.fewest == s.most }

func (n *inference) enqueue(s *summary) {
	if !s.enqueued {
		s.enqueued = true
		n.queue = append(n.queue, s)
	}
}

func (n *inference) markCalled(s *summary) {
	if !s.called {
		s.called = true
		n.enqueue(s)
	}
}

func (n *inference) expose(f *ir.Function) {
	if f == nil || f.Exposed {
		return
	}
	f.Exposed = true
	s := n.summaries[f]
	n.markCalled(s)
	for i := range s.params {
		n.store(&s.params[i], anything)
	}
	n.loseResults(s)
}

func (n *inference) loseResults(s *summary) {
	s.resultsLost = true
	for _, result := range s.results {
		result.lost = true
		n.expose(result.code)
	}
}

// join widens *to by from. A function whose identity is blurred is exposed.
func (n *inference) join(to *fact, from fact) bool {
	before := *to
	to.types |= from.types
	switch {
	case !from.types.May(ir.TypeFunction):
	case !before.types.May(ir.TypeFunction):
		to.code = from.code
	case before.code != from.code:
		to.code, to.types = nil, to.types|ir.TypeFunction
		n.expose(before.code)
		n.expose(from.code)
	}
	return *to != before
}

func (n *inference) store(to *place, from fact) {
	if to.lost {
		n.expose(from.code)
	}
	if n.join(&to.fact, from) {
		for reader := range to.readers {
			n.enqueue(reader)
		}
	}
}

func (n *inference) load(from *place) fact {
	if from.readers == nil {
		from.readers = map[*summary]bool{}
	}
	from.readers[n.current] = true
	return from.fact
}

func (n *inference) cell(variable *ir.Variable) *place {
	if n.cells[variable] == nil {
		n.cells[variable] = &place{}
		if variable.Owner == nil || variable.Owner.Chunk.SharedUpvalues {
			n.cells[variable] = &place{fact: anything, lost: true}
		}
	}
	return n.cells[variable]
}

func (n *inference) of(value *ir.Value) fact {
	if value.Const != nil {
		return fact{value.Type, value.Known}
	}
	return n.current.values[value.ID]
}

func (n *inference) define(value *ir.Value, f fact) {
	n.changed = n.join(&n.current.values[value.ID], f) || n.changed
}

// update analyses a function if anything that it reads has changed.
func (n *inference) update(s *summary) {
	if s.enqueued && !s.isActive {
		interrupted := n.current
		n.current, s.enqueued, s.isActive = s, false, true
		n.analyse(s)
		n.current, s.isActive = interrupted, false
	}
}

func (n *inference) analyse(s *summary) {
	f := s.f
	n.define(f.Self, fact{f.ClosureType(), f})
	for i, param := range f.Params {
		n.define(param, n.load(&s.params[i]))
	}
	if f.Varargs != nil {
		n.define(f.Varargs, fact{types: ir.TypeAny | ir.TypePack})
	}
	s.reached[0] = true
	for again := true; again; {
		again = false
		for _, block := range f.Blocks {
			if s.reached[block.ID] && n.analyseBlock(block) {
				again = true
			}
		}
	}
}

// analyseBlock reports whether it changed anything at or before the block.
func (n *inference) analyseBlock(block *ir.Block) bool {
	for _, in := range block.Instrs {
		if !n.transfer(in) {
			return false
		}
	}
	again := false
	for i, edge := range block.Succs {
		if last := block.Terminator(); last.Op == ir.OpBranch && !n.of(last.Args[0]).types.May(ir.BranchTypes[i]) {
			continue
		}
		n.changed = !n.current.reached[edge.To.ID]
		n.current.reached[edge.To.ID] = true
		for j, arg := range edge.Args {
			n.define(edge.To.Params[j], n.of(arg))
		}
		again = again || n.changed && edge.To.ID <= block.ID
	}
	return again
}

// call passes a call's arguments to its callee, and returns that if it is known.
func (n *inference) call(in *ir.Instr) *summary {
	code := n.of(in.Args[0]).code
	var callee *summary
	if code != nil {
		callee = n.summaries[code]
		callee.callers[n.current] = true
		n.markCalled(callee)
	}
	args := in.Fixed()[1:]
	for i, arg := range args {
		// What is not a function may have a __call that sees the arguments.
		if callee == nil || i >= len(callee.params) || !n.of(in.Args[0]).types.Is(ir.TypeFunction) {
			n.expose(n.of(arg).code)
		}
	}
	rest := fact{types: ir.TypeNil}
	if in.Spread {
		rest = anything
		n.expose(n.of(in.Args[len(in.Args)-1]).code)
	}
	if callee == nil {
		return nil
	}
	for i := range callee.params {
		if i < len(args) {
			n.store(&callee.params[i], n.of(args[i]))
		} else {
			n.store(&callee.params[i], rest)
		}
	}
	// Otherwise a long caller would start again for each callee in turn.
	n.update(callee)
	if !n.of(in.Args[0]).types.Is(ir.TypeFunction) || callee.open {
		n.loseResults(callee)
		return nil
	}
	return callee
}

// result returns what a function gives as its result number i, from 0.
func (n *inference) result(callee *summary, i int) fact {
	result := fact{}
	if i < len(callee.results) {
		result = n.load(callee.results[i])
	}
	if i >= callee.fewest {
		result.types |= ir.TypeNil
	}
	return result
}

// give records a return of the current function.
func (n *inference) give(results []fact, fewest int, open bool) {
	s := n.current
	for i, result := range results {
		if i == len(s.results) {
			s.results = append(s.results, &place{lost: s.resultsLost})
		}
		n.store(s.results[i], result)
	}
	if s.returns && fewest >= s.fewest && len(results) <= s.most && (s.open || !open) {
		return
	}
	if s.returns {
		fewest = min(fewest, s.fewest)
	}
	s.returns, s.fewest, s.most, s.open = true, fewest, max(s.most, len(results)), s.open || open
	for caller := range s.callers {
		n.enqueue(caller)
	}
}
