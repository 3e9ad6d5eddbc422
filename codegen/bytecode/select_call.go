package bytecode

import "github.com/neap-lua/neap/lower/ir"

// gathered is a window that has been filled with operands.
type gathered struct {
	window int
	values span // a pack included
	count  int  // a pack not included
}

func (s *selector) newWindow(size int) int {
	s.windows = append(s.windows, window{outer: noWindow, size: int32(size)})
	return len(s.windows) - 1
}

func (s *selector) seat(id, window, offset int) int32 {
	s.values[id].window, s.values[id].offset = int32(window), int32(offset)
	s.windows[window].size = max(s.windows[window].size, int32(offset)+1)
	return int32(id)
}

// gather puts operands in a new window. A temporary is computed right there, and
// anything else is copied now. Unless it is 0, self stands in for the second operand.
func (s *selector) gather(args []*ir.Value, spread bool, self int) gathered {
	w := gathered{window: s.newWindow(0), values: s.newList(len(args)), count: len(args)}
	if spread {
		w.count--
	}
	for i, arg := range args[:w.count] {
		id := arg.ID
		if i == 1 && self != 0 {
			id = self
		} else if !s.isDisposable(arg) {
			id = s.move(s.newCopy(arg), arg)
		}
		s.items(w.values)[i] = s.seat(id, w.window, i)
	}
	if spread {
		pack, inner := s.pack(args[w.count])
		s.windows[inner].outer, s.windows[inner].offset = int32(w.window), int32(w.count)
		s.items(w.values)[w.count] = pack
	}
	return w
}

// pack returns the value that stands for a pack, and the window that it starts.
func (s *selector) pack(v *ir.Value) (id int32, window int) {
	if v != s.function.Varargs {
		s.openPack = false
		return int32(v.ID), int(s.notes[v.ID].window)
	}
	window = s.newWindow(1)
	id = s.seat(s.newValue(), window, 0)
	writes := s.newList(1)
	s.items(writes)[0], s.add(OpVarargs, AllResults, window).writes = id, writes
	return id, window
}

// receive takes the results of the last step from its window. New variables stay where they arrive.
func (s *selector) receive(in *ir.Instr, window int) {
	inPlace := in.Open || !in.Assigns && !s.crowded
	writes := s.newList(len(in.Results))
	s.steps[len(s.steps)-1].writes = writes
	for i, result := range in.Results {
		id := result.ID
		if !inPlace {
			id = s.newValue()
			s.add(OpMove, result.ID, id)
		}
		s.items(writes)[i] = s.seat(id, window, i)
	}
}

func pick(spread bool, plain, spreading Opcode) Opcode {
	if spread {
		return spreading
	}
	return plain
}

func (s *selector) transfer(in *ir.Instr) {
	switch {
	case in.Op == ir.OpReturn:
		s.returnValues(in)
	case in.Op == ir.OpIterate:
		s.iterate(in)
	case in.Op != ir.OpUnpack:
		s.call(in)
	case len(in.Results) == 1:
		s.add(OpFirstVararg, in.Results[0].ID)
	default:
		window := s.newWindow(0)
		s.add(OpVarargs, len(in.Results), window)
		s.receive(in, window)
	}
}

func (s *selector) call(in *ir.Instr) {
	self := 0
	if callee := in.Args[0]; callee.Const == nil {
		self = int(s.notes[callee.ID].self)
	}
	w := s.gather(in.Args, in.Spread, self)
	finish := func(call *step) { call.reads, call.named = w.values, in }
	switch {
	case in.Op == ir.OpTailCall:
		finish(s.add(pick(in.Spread, OpTailCall, OpTailCallSpread), w.count, w.window))
	case in.Open:
		finish(s.add(pick(in.Spread, OpCall, OpCallSpread), w.count, AllResults, w.window))
		s.receive(in, w.window)
		s.notes[in.Results[0].ID].window, s.openPack = int32(w.window), true
	case len(in.Results) == 1:
		finish(s.add(pick(in.Spread, OpCallOne, OpCallOneSpread), in.Results[0].ID, w.count, w.window))
	default:
		finish(s.add(pick(in.Spread, OpCall, OpCallSpread), w.count, len(in.Results), w.window))
		s.receive(in, w.window)
	}
}

func (s *selector) iterate(in *ir.Instr) {
	window := s.newWindow(len(in.Args))
	s.add(OpIterate, s.register(in.Args[0]), s.register(in.Args[1]), s.register(in.Args[2]), len(in.Results), window).named = in
	s.receive(in, window)
}

func (s *selector) returnValues(in *ir.Instr) {
	switch {
	case len(in.Args) == 0:
		s.add(OpReturnNone)
	case len(in.Args) > 1 || in.Spread:
		w := s.gather(in.Args, in.Spread, 0)
		s.add(pick(in.Spread, OpReturn, OpReturnSpread), w.count, w.window).reads = w.values
	default:
		if index, isNear := s.nearConstant(in.Args[0]); isNear {
			s.add(OpReturnOneK, index)
		} else {
			s.add(OpReturnOne, s.register(in.Args[0]))
		}
	}
}
