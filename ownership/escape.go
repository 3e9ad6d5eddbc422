package ownership

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
)

// node is something that may hold a closure or a cell. It escapes if what it holds may
// outlive the frame that made it.
type node struct {
	// sources are the nodes whose contents flow here, and so escape if this does.
	sources []flow
	why     *flow // how it comes to escape, if it does
}

// flow is a step from one node to another; to is nil where the step itself is the escape.
type flow struct {
	from, to *node
	in       *ir.Instr
	f        *ir.Function
	how      string
}

type capture struct {
	f     *ir.Function
	index int
}

// Escapes is the graph of where closures and cells may go.
//
// A value's node has an edge to each use that could keep it. The parameters and the
// context fields of a function are its summary: a call of a known function links each
// argument to a parameter. All closures of one function share one fate, as do all cells
// of one variable.
type Escapes struct {
	values    map[*ir.Value]*node
	closures  map[*ir.Function]*node
	cells     map[*ir.Variable]*node
	captures  map[capture]*node
	immediate []flow
}

func nodeIn[Key comparable](nodes map[Key]*node, key Key) *node {
	if nodes[key] == nil {
		nodes[key] = &node{}
	}
	return nodes[key]
}

// borrowingBuiltins has the position of the argument that each of these library functions only calls.
var borrowingBuiltins = map[string]int{
	"rt_builtin_base_pcall": 1, "rt_builtin_base_xpcall": 1, "rt_builtin_table_sort": 2, "rt_builtin_string_gsub": 3,
}

// PlaceOnStack puts each closure that cannot outlive its maker in the maker's frame, and
// each captured variable that only such closures reach. If framesAreInspected is set,
// any running closure may be handed out, so none does.
//
//	local sum = 0
//	table.sort(list, function(a, b) sum = sum + 1; return a < b end)   -- no allocation
func PlaceOnStack(program *ir.Program, framesAreInspected bool) *Escapes {
	g := &Escapes{
		values: map[*ir.Value]*node{}, closures: map[*ir.Function]*node{},
		cells: map[*ir.Variable]*node{}, captures: map[capture]*node{},
	}
	functions := program.Functions()
	for _, f := range functions {
		g.link(f, framesAreInspected)
	}
	for pending := g.immediate; len(pending) > 0; pending = pending[1:] {
		if step := pending[0]; step.from.why == nil {
			step.from.why = &step
			pending = append(pending, step.from.sources...)
		}
	}
	for f, closures := range g.closures {
		if closures.why == nil && f.Storage == ir.OnHeap && f.Parent != nil {
			f.Storage = ir.OnStack
		}
	}
	for variable, cells := range g.cells {
		if cells.why == nil && variable.Mode == ir.CaptureCell && !variable.Owner.Chunk.SharedUpvalues {
			variable.Mode = ir.CaptureStackCell
		}
	}
	for _, f := range functions {
		keepCaptures(f)
	}
	return g
}

func (g *Escapes) add(step flow) {
	if step.to == nil {
		g.immediate = append(g.immediate, step)
	} else {
		step.to.sources = append(step.to.sources, step)
	}
}

func (g *Escapes) link(f *ir.Function, framesAreInspected bool) {
	definitions := f.Definitions()
	of := func(value *ir.Value) *node { return nodeIn(g.values, definitions.Root(value)) }
	g.add(flow{from: nodeIn(g.closures, f), to: of(f.Self)})
	for _, block := range f.Blocks {
		for _, in := range block.Instrs {
			step := func(from, to *node, how string) { g.add(flow{from, to, in, f, how}) }
			switch in.Op {
			case ir.OpClosure:
				step(nodeIn(g.closures, in.Function), of(in.Result()), "")
				if framesAreInspected || in.Function.Chunk.SharedUpvalues || in.Pinned {
					step(of(in.Result()), nil, "the program may inspect it")
				}
			case ir.OpNewCell:
				step(nodeIn(g.cells, in.Variable), of(in.Result()), "")
			case ir.OpCapture:
				step(nodeIn(g.captures, capture{in.Function, in.Index}), of(in.Result()), "")
			default:
			}
			for i, arg := range in.Args {
				if arg.Const == nil && arg.Type.May(ir.TypeFunction|ir.TypeCell) {
					g.use(in, i, of(arg), step)
				}
			}
		}
		for _, edge := range block.Succs {
			for _, arg := range edge.Args {
				if arg.Const == nil {
					g.add(flow{of(arg), nil, block.Terminator(), f, "it is one of several values that a variable may have"})
				}
			}
		}
	}
}

// use adds the steps that argument i of an instruction takes.
func (g *Escapes) use(in *ir.Instr, i int, from *node, step func(from, to *node, how string)) {
	switch in.Op {
	case ir.OpKeep, ir.OpIsType, ir.OpIsFunction, ir.OpNarrow, ir.OpBranch, ir.OpNot, ir.OpEqual, ir.OpCapture, ir.OpCellGet:
	case ir.OpClosure:
		how := "it is captured by " + Describe(in.Function)
		step(from, nodeIn(g.closures, in.Function), how)
		step(from, nodeIn(g.captures, capture{in.Function, i}), how)
	case ir.OpCellSet:
		if i == 1 {
			step(from, nil, "it is stored in the shared variable "+in.Variable.Name)
		}
	case ir.OpCall, ir.OpIterate:
		switch callee := in.Args[0]; {
		case i == 0, callee.Const != nil && borrowingBuiltins[callee.Const.Text] == i:
		case callee.Known == nil || !callee.Type.Is(ir.TypeFunction):
			step(from, nil, "it is passed to a function that is not known")
		case i <= len(callee.Known.Params) && (!in.Spread || i < len(in.Args)-1):
			step(from, nodeIn(g.values, callee.Known.Params[i-1]), "it is passed to "+Describe(callee.Known))
		default:
			step(from, nil, "it is passed among the extra arguments of "+Describe(callee.Known))
		}
	default:
		step(from, nil, WayOut(in))
	}
}

// keepCaptures keeps what a closure on the stack borrows for as long as it is used.
func keepCaptures(f *ir.Function) {
	definitions := f.Definitions()
	var borrowed func(values, into []*ir.Value) []*ir.Value
	borrowed = func(values, into []*ir.Value) []*ir.Value {
		for _, value := range values {
			if closure := definitions.Of(definitions.Root(value), ir.OpClosure); closure != nil && closure.Function.Storage == ir.OnStack {
				fresh := slices.DeleteFunc(slices.Clone(closure.Args), func(arg *ir.Value) bool { return slices.Contains(into, arg) })
				into = borrowed(fresh, append(into, fresh...))
			}
		}
		return into
	}
	for _, block := range f.Blocks {
		var instrs []*ir.Instr
		for _, in := range block.Instrs {
			instrs = append(instrs, in)
			if !in.IsCall() && in.Op != ir.OpKeep && in.Op != ir.OpCapture {
				continue
			}
			if kept := borrowed(in.Args, nil); len(kept) > 0 {
				instrs = append(instrs, in.Derive(ir.OpKeep, nil, kept...))
			}
		}
		block.Instrs = instrs
	}
}
