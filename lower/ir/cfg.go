package ir

import (
	"iter"
	"slices"
)

// Instrs yields every instruction with its block.
func (f *Function) Instrs() iter.Seq2[*Block, *Instr] {
	return func(yield func(*Block, *Instr) bool) {
		for _, block := range f.Blocks {
			for _, in := range block.Instrs {
				if !yield(block, in) {
					return
				}
			}
		}
	}
}

// Size counts the function's instructions.
func (f *Function) Size() int {
	size := 0
	for _, block := range f.Blocks {
		size += len(block.Instrs)
	}
	return size
}

// Definitions returns, by Value.ID, the instruction that assigns each value of a
// function in static single assignment form. Parameters have none.
func (f *Function) Definitions() Definitions {
	definitions := make(Definitions, f.NumValues)
	for _, in := range f.Instrs() {
		for _, result := range in.Results {
			definitions[result.ID] = in
		}
	}
	return definitions
}

// Definitions is a table of defining instructions.
type Definitions []*Instr

// Of returns the instruction that defines a value with the given operation, or nil.
func (d Definitions) Of(value *Value, op Op) *Instr {
	if value.ID < 0 || value.ID >= len(d) || d[value.ID] == nil || d[value.ID].Op != op {
		return nil
	}
	return d[value.ID]
}

// Root looks through narrowing, to the value that was tested.
func (d Definitions) Root(value *Value) *Value {
	for narrow := d.Of(value, OpNarrow); narrow != nil; narrow = d.Of(value, OpNarrow) {
		value = narrow.Args[0]
	}
	return value
}

// Inputs returns the values that exist on entry.
func (f *Function) Inputs() []*Value {
	inputs := append([]*Value{f.Self}, f.Params...)
	if f.Varargs != nil {
		inputs = append(inputs, f.Varargs)
	}
	return inputs
}

// MapUses replaces each argument of an instruction or an edge by what rewrite gives.
func (f *Function) MapUses(rewrite func(*Value) *Value) {
	for _, block := range f.Blocks {
		for _, in := range block.Instrs {
			for i, arg := range in.Args {
				in.Args[i] = rewrite(arg)
			}
		}
		for _, edge := range block.Succs {
			for i, arg := range edge.Args {
				edge.Args[i] = rewrite(arg)
			}
		}
	}
}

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

// Dominators holds the ID of each block's immediate dominator.
type Dominators []int

// Dominators uses the algorithm of Cooper, Harvey and Kennedy. The function is in Order.
func (f *Function) Dominators() Dominators { return DominatorsOf(f.Predecessors()) }

// DominatorsOf does the same for some of a function's edges. A block that they do not reach has -1.
func DominatorsOf(incoming [][]Incoming) Dominators {
	parents := make(Dominators, len(incoming))
	for id := 1; id < len(parents); id++ {
		parents[id] = -1
	}
	for changed := true; changed; {
		changed = false
		for id := 1; id < len(parents); id++ {
			parent := -1
			for _, pred := range slices.Backward(incoming[id]) {
				switch other := pred.From.ID; {
				case parents[other] < 0:
				case parent < 0:
					parent = other
				default:
					parent = parents.common(parent, other)
				}
			}
			changed = changed || parents[id] != parent
			parents[id] = parent
		}
	}
	return parents
}

func (d Dominators) common(a, b int) int {
	for a != b {
		if a > b {
			a = d[a]
		} else {
			b = d[b]
		}
	}
	return a
}

// Dominates reports whether every path to b passes through a.
func (d Dominators) Dominates(a, b *Block) bool {
	id := b.ID
	for id > a.ID {
		id = d[id]
	}
	return id == a.ID
}

// Loop is the blocks that lead back to a header.
type Loop struct {
	Header  *Block
	Latches []Incoming // the edges that close the cycle
	Blocks  []*Block
}

// Loops finds every cycle, outer ones first. The function is in Order. Where a
// goto enters a loop in the middle, Blocks also has those that lead there.
func (f *Function) Loops() []Loop {
	incoming := f.Predecessors()
	var loops []Loop
	member := make([]int, len(f.Blocks))
	for _, header := range f.Blocks {
		loop := Loop{Header: header, Blocks: []*Block{header}}
		stamp := header.ID + 1
		member[header.ID] = stamp
		add := func(block *Block) {
			if member[block.ID] != stamp && block.ID > header.ID {
				member[block.ID] = stamp
				loop.Blocks = append(loop.Blocks, block)
			}
		}
		for _, pred := range incoming[header.ID] {
			if pred.From.ID >= header.ID {
				loop.Latches = append(loop.Latches, pred)
				add(pred.From)
			}
		}
		for i := 1; i < len(loop.Blocks); i++ {
			for _, pred := range incoming[loop.Blocks[i].ID] {
				add(pred.From)
			}
		}
		if len(loop.Latches) > 0 {
			loops = append(loops, loop)
		}
	}
	return loops
}

// LoopDepths counts the loops around each block. The function is in Order.
func (f *Function) LoopDepths() []int {
	depths := make([]int, len(f.Blocks))
	for _, loop := range f.Loops() {
		for _, block := range loop.Blocks {
			depths[block.ID]++
		}
	}
	return depths
}

// IsHot reports whether a block may run often enough to be worth fast code.
func (f *Function) IsHot(block *Block) bool { return !f.Compact && !block.Cold && !block.Once }

// Components numbers the strongly connected components of the graph in which callees
// gives the edges from each function, callees before callers. It is Tarjan's algorithm.
func Components(functions []*Function, callees func(*Function) []*Function) map[*Function]int {
	component, index := map[*Function]int{}, map[*Function]int{}
	var stack []*Function
	var visit func(*Function) int
	visit = func(f *Function) int {
		index[f] = len(index) + 1
		lowest, base := index[f], len(stack)
		stack = append(stack, f)
		for _, next := range callees(f) {
			switch {
			case component[next] != 0:
			case index[next] == 0:
				lowest = min(lowest, visit(next))
			default:
				lowest = min(lowest, index[next])
			}
		}
		if lowest == index[f] {
			number := len(component) + 1
			for _, member := range stack[base:] {
				component[member] = number
			}
			stack = stack[:base]
		}
		return lowest
	}
	for _, f := range functions {
		if index[f] == 0 {
			visit(f)
		}
	}
	return component
}
