package optimise

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/ssa"
)

// binding is where a captured variable is found, if not in a context field.
type binding struct {
	constant *ir.Value
	static   int
	isCell   bool // the static stands for the variable's cell
}

// EraseCaptures takes out of contexts what needs no field: constants, and the
// variables that the main chunk declares only once, which become statics. A
// function left with no field needs no context, and becomes a constant itself
// unless the program could tell its closures apart.
//
//	local limit, seen = 10, {}
//	local function full() return #seen >= limit end
//
// Here full reads a static and a constant, and is never allocated.
func EraseCaptures(p *Program) {
	for _, chunk := range p.Chunks() {
		if !chunk.SharedUpvalues {
			eraser := captureEraser{p: p, f: chunk.Functions[0], bound: map[*ir.Value]binding{}}
			eraser.erase(nil, nil)
		}
	}
}

type captureEraser struct {
	p        *Program
	f        *ir.Function
	bound    map[*ir.Value]binding
	replaced ssa.Substitution
}

// erase rewrites a function, given the binding of each erased field and the new
// index of each other one.
func (c *captureEraser) erase(erased map[int]binding, newIndex []int) {
	f := c.f
	c.replaced = ssa.Substitution{}
	if f.Storage == ir.InStaticData {
		c.replaced[f.Self] = ir.ClosureOf(f)
	}
	depths := f.LoopDepths()
	runsOnce := f.Chunk == c.p.Main && f.Parent == nil && !c.p.ManyStates && !c.p.InspectsFrames
	once := map[*ir.Value]bool{}
	for _, block := range f.Blocks {
		straight := runsOnce && depths[block.ID] == 0
		for _, param := range block.Params {
			once[param] = straight
		}
		for _, in := range block.Instrs {
			c.replaced.ApplyTo(in.Args)
			for _, result := range in.Results {
				once[result] = straight && in.Op != ir.OpCapture // the cell of _ENV belongs to the caller
			}
			switch {
			case in.Op == ir.OpClosure:
				c.eraseFields(in, once, f.Parent == nil && depths[block.ID] == 0 && !c.p.InspectsFrames)
			case in.Op == ir.OpCapture && f.Parent != nil:
				c.redirectCapture(in, erased, newIndex)
			}
		}
	}
	f.MapUses(c.replaced.Of)
	for _, block := range f.Blocks {
		c.useStatics(block)
	}
	ssa.RemoveUnused(f)
}

func (c *captureEraser) redirectCapture(in *ir.Instr, erased map[int]binding, newIndex []int) {
	b, isErased := erased[in.Index]
	switch {
	case !isErased:
		in.Index = newIndex[in.Index]
	case b.constant != nil:
		c.replaced[in.Result()] = b.constant
	default:
		in.Op, in.Args, in.Function, in.Index, in.Immutable = ir.OpStaticGet, nil, nil, b.static, true
		c.bound[in.Result()] = b
	}
}

// lastsToExit reports whether a variable may hold its value until the program ends.
func (c *captureEraser) lastsToExit(variable *ir.Variable) bool {
	return !c.p.WatchesLifetimes || variable != nil && variable.Outermost
}

// mayLastForEver reports whether no program could see that a closure is never collected.
func (c *captureEraser) mayLastForEver(closure *ir.Instr) bool {
	if variable := closure.Result().Variable; variable != nil {
		return c.lastsToExit(variable) && !variable.Reassigned
	}
	isField := closure.Function.Name != ""
	return !c.p.WatchesLifetimes || isField && !c.p.NamesLifetimes
}

func (c *captureEraser) eraseFields(closure *ir.Instr, once map[*ir.Value]bool, oncePerChunk bool) {
	inner := closure.Function
	erased, newIndex := map[int]binding{}, make([]int, len(closure.Args))
	var args []*ir.Value
	var captures []*ir.Variable
	for i, arg := range closure.Args {
		variable := inner.Captures[i]
		if _, isBound := c.bound[arg]; !isBound && once[arg] && c.lastsToExit(variable) {
			c.bound[arg] = binding{static: c.p.Statics, isCell: variable.Mode == ir.CaptureCell}
			c.p.Statics++
		}
		if b, isBound := c.bound[arg]; isBound {
			erased[i], variable.Mode = b, ir.CaptureStatic
		} else if arg.Const != nil {
			erased[i] = binding{constant: arg}
		} else {
			newIndex[i] = len(args)
			args, captures = append(args, arg), append(captures, variable)
		}
	}
	closure.Args, inner.Captures = args, captures
	result := closure.Result()
	// A chunk that runs twice may give equal functions (Lua's manual, 3.4.4).
	onlyOne := oncePerChunk && c.mayLastForEver(closure)
	if len(args) == 0 && !closure.Pinned && (onlyOne || !inner.Exposed) {
		inner.Storage = ir.InStaticData
		c.replaced[result] = ir.ClosureOf(inner)
	}
	eraser := captureEraser{p: c.p, f: inner, bound: map[*ir.Value]binding{}}
	eraser.erase(erased, newIndex)
}

// useStatics stores each static where its value is made, and turns the accesses
// to a cell into accesses to the static that stands for it.
func (c *captureEraser) useStatics(block *ir.Block) {
	initialise := func(e *ssa.Emitter, values []*ir.Value) {
		for _, value := range values {
			if b, isBound := c.bound[value]; isBound {
				store := e.Effect(ir.OpStaticSet, value)
				store.Index, store.Initialises = b.static, true
			}
		}
	}
	first := block.Instrs[0]
	ssa.Rewrite(c.f, block, func(e *ssa.Emitter, in *ir.Instr) bool {
		if in == first {
			initialise(e, block.Params)
		}
		switch in.Op {
		case ir.OpKeep:
			in.Args = slices.DeleteFunc(in.Args, func(arg *ir.Value) bool {
				_, isBound := c.bound[arg]
				return isBound
			})
		case ir.OpNewCell:
			if b, isBound := c.bound[in.Result()]; isBound {
				in.Op, in.Results, in.Index, in.Initialises = ir.OpStaticSet, nil, b.static, true
			}
		case ir.OpCellGet:
			if b, isBound := c.bound[in.Args[0]]; isBound {
				in.Op, in.Args, in.Index = ir.OpStaticGet, nil, b.static
			}
		case ir.OpCellSet:
			if b, isBound := c.bound[in.Args[0]]; isBound {
				in.Op, in.Args, in.Index = ir.OpStaticSet, in.Args[1:], b.static
			}
		default:
		}
		e.Append(in)
		if in.Op != ir.OpStaticGet || !in.Immutable {
			initialise(e, in.Results)
		}
		return true
	})
}
