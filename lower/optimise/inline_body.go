package optimise

import (
	"cmp"
	"slices"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/ssa"
)

// withArguments returns a copy of a call in which a spread pack is cut to what a callee takes.
func withArguments(e *ssa.Emitter, call *ir.Instr, callee *ir.Function) *ir.Instr {
	call = call.Clone()
	if !call.Spread || callee.Varargs != nil {
		return call
	}
	pack := call.Args[len(call.Args)-1]
	call.Args, call.Spread = call.Fixed(), false
	if given := len(call.Args) - 1; given < len(callee.Params) {
		unpack := e.Append(call.Derive(ir.OpUnpack, ssa.Twins(e.Func, callee.Params[given:]), pack))
		for _, result := range unpack.Results {
			result.Type, result.Known = ir.TypeAny, nil
		}
		call.Args = append(call.Args, unpack.Results...)
	}
	return call
}

// inline emits a callee's body. Its returns assign the call's results and go to join,
// or stay returns if there is none.
func (n *inliner) inline(e *ssa.Emitter, call *ir.Instr, closure *ir.Value, callee *ir.Function, join *ir.Block) {
	body := cmp.Or(n.originals[callee], callee)
	size := hotSize(body)
	n.size += size
	n.p.inliningBudget -= max(0, size-tinyFunction/2)
	args := withArguments(e, call, callee).Args[1:]
	site := call.Derive(ir.OpCall, nil)
	site.Names, site.Tail = call.Names, call.Tail || call.Op == ir.OpTailCall
	c := &copier{f: n.f, callee: callee, values: map[*ir.Value]*ir.Value{callee.Self: closure}, sites: map[*ir.Instr]*ir.Instr{nil: site}}
	for i, arg := range ssa.Padded(args, len(callee.Params)) {
		c.values[callee.Params[i]] = arg
	}
	if callee.Varargs != nil {
		extra := slices.Clone(args[min(len(args), len(callee.Params)):])
		c.values[callee.Varargs] = e.Compute(ir.OpPack, ir.TypeAny|ir.TypePack, extra...).Result()
		c.extra = extra
	}
	blocks := make([]*ir.Block, len(body.Blocks))
	for id, source := range body.Blocks {
		blocks[id] = e.NewBlock()
		blocks[id].Cold = source.Cold
	}
	e.Jump(blocks[0])
	for id, source := range body.Blocks {
		block := blocks[id]
		block.Params = c.all(source.Params)
		for _, in := range source.Instrs {
			if in.Op.IsTerminator() && len(source.Succs) == 0 && n.p.WatchesLifetimes && len(callee.Captures) > 0 {
				block.Instrs = append(block.Instrs, call.Derive(ir.OpKeep, nil, closure)) // a running closure keeps its variables
			}
			block.Instrs = append(block.Instrs, c.instr(in))
		}
		for _, edge := range source.Succs {
			block.Succs = append(block.Succs, ir.Edge{To: blocks[edge.To.ID], Args: c.all(edge.Args)})
		}
		if last := block.Terminator(); join != nil && (last.Op == ir.OpReturn || last.Op == ir.OpTailCall) {
			block.Instrs = block.Instrs[:len(block.Instrs)-1]
			returnTo(&ssa.Emitter{Func: n.f, Block: block, At: last}, call, join)
		}
	}
}

// copyOfBody returns a function whose instructions stay as they are when those of f change.
func copyOfBody(f *ir.Function) *ir.Function {
	original := *f
	original.Blocks = make([]*ir.Block, len(f.Blocks))
	for id, block := range f.Blocks {
		original.Blocks[id] = &ir.Block{ID: id, Params: block.Params, Cold: block.Cold}
	}
	for id, block := range f.Blocks {
		for _, edge := range block.Succs {
			original.Blocks[id].Succs = append(original.Blocks[id].Succs, ir.Edge{To: original.Blocks[edge.To.ID], Args: edge.Args})
		}
		for _, in := range block.Instrs {
			original.Blocks[id].Instrs = append(original.Blocks[id].Instrs, in.Clone())
		}
	}
	return &original
}

// returnTo emits what an inlined return or tail call becomes.
func returnTo(e *ssa.Emitter, call *ir.Instr, join *ir.Block) {
	last, results := e.At, slices.Clone(call.Results)
	switch {
	case last.Op == ir.OpTailCall:
		last.Op, last.Tail, last.Results, last.Open = ir.OpCall, true, results, call.Open
		e.Append(last)
	case call.Open && len(last.Args) == 1:
		e.Move(results[0], last.Args[0])
	case call.Open:
		e.Append(last.Derive(ir.OpPack, results, last.Args...)).Spread = last.Spread
	default:
		fixed := last.Fixed()
		if last.Spread && len(fixed) < len(results) {
			e.Append(last.Derive(ir.OpUnpack, results[len(fixed):], last.Args[len(fixed)]))
			results = results[:len(fixed)]
		}
		for i, value := range ssa.Padded(fixed, len(results)) {
			e.Move(results[i], value)
		}
	}
	e.Jump(join)
}

// copier moves a callee's code into a caller.
type copier struct {
	f, callee *ir.Function
	values    map[*ir.Value]*ir.Value
	sites     map[*ir.Instr]*ir.Instr // the calls that code was inlined at; nil stands for the new one
	extra     []*ir.Value             // the callee's "..."
}

func (c *copier) all(values []*ir.Value) []*ir.Value {
	copies := slices.Clone(values)
	for i, value := range values {
		if value.Const == nil {
			if c.values[value] == nil {
				c.values[value] = ssa.Twin(c.f, value)
			}
			copies[i] = c.values[value]
		}
	}
	return copies
}

func (c *copier) site(call *ir.Instr) *ir.Instr {
	if c.sites[call] == nil {
		site := call.Clone()
		site.Origin, site.Inlined = call.Source(c.callee), c.site(call.Inlined)
		c.sites[call] = site
	}
	return c.sites[call]
}

func (c *copier) instr(in *ir.Instr) *ir.Instr {
	copied := in.Clone()
	copied.Args, copied.Results = c.all(in.Args), c.all(in.Results)
	copied.Origin, copied.Inlined = in.Source(c.callee), c.site(in.Inlined)
	if in.Spread && in.Args[len(in.Args)-1] == c.callee.Varargs {
		copied.Args, copied.Spread = append(copied.Fixed(), c.extra...), false
	}
	return copied
}
