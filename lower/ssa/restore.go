package ssa

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
)

// Restore gives each assignment of a value that has several a value of its own, adds
// block parameters where they meet, and removes moves. Passes that copy code reuse
// its values in both copies, and then call this.
//
// It is the algorithm of Cytron et al., pruned by liveness. Parameters are placed as by Sreedhar
// and Gao, with no table of dominance frontiers, whose size can be quadratic.
func Restore(f *ir.Function) {
	f.Order()
	assigners := make([][]*ir.Block, f.NumValues)
	for _, input := range f.Inputs() {
		assigners[input.ID] = append(assigners[input.ID], f.Blocks[0])
	}
	for _, block := range f.Blocks {
		for _, param := range block.Params {
			assigners[param.ID] = append(assigners[param.ID], block)
		}
		for _, in := range block.Instrs {
			for _, result := range in.Results {
				assigners[result.ID] = append(assigners[result.ID], block)
			}
		}
	}
	r := renamer{
		f:         f,
		assigners: assigners,
		current:   make([]*ir.Value, f.NumValues),
		children:  make([][]*ir.Block, len(f.Blocks)),
	}
	dominators := f.Dominators()
	for _, block := range f.Blocks[1:] {
		r.children[dominators[block.ID]] = append(r.children[dominators[block.ID]], block)
	}
	r.addParams(dominators)
	for _, input := range f.Inputs() {
		r.current[input.ID] = input
	}
	r.rename(f.Blocks[0])
}

type renamer struct {
	f         *ir.Function
	assigners [][]*ir.Block // by value
	current   []*ir.Value   // by value: what stands for it at this point
	children  [][]*ir.Block // the dominator tree
}

func (r *renamer) isMultiple(value *ir.Value) bool { return len(r.assigners[value.ID]) > 1 }

// addParams gives a value a parameter wherever it is live at the edge of what one of its
// assignments dominates. Such a parameter is one more assignment.
//
// It searches from each assignment through the blocks where the value is live. Later ones go
// first, so what they have searched needs no second look, and the cost is that of liveness.
func (r *renamer) addParams(dominators ir.Dominators) {
	f := r.f
	incoming := f.Predecessors()
	liveIn := f.LiveIn(func(value *ir.Value) *ir.Value {
		if r.isMultiple(value) {
			return value
		}
		return nil
	})
	searched, hasParam := slices.Repeat([]int{-1}, len(f.Blocks)), slices.Repeat([]int{-1}, len(f.Blocks))
	var pending []*ir.Block
	for id, assigners := range r.assigners {
		if len(assigners) < 2 {
			continue
		}
		for starts := slices.Clone(assigners); len(starts) > 0; {
			start := starts[len(starts)-1]
			starts = starts[:len(starts)-1]
			for pending = append(pending, start); len(pending) > 0; {
				block := pending[len(pending)-1]
				if pending = pending[:len(pending)-1]; searched[block.ID] == id {
					continue
				}
				searched[block.ID] = id
				for _, edge := range block.Succs {
					switch next, value := edge.To, ir.FindLive(liveIn[edge.To.ID], id); {
					case value == nil || hasParam[next.ID] == id:
					case dominators[next.ID] >= start.ID:
						pending = append(pending, next)
					default:
						hasParam[next.ID] = id
						addParam(next, value, incoming[next.ID])
						at, _ := slices.BinarySearchFunc(starts, next, func(a, b *ir.Block) int { return a.ID - b.ID })
						starts = slices.Insert(starts, at, next)
					}
				}
			}
		}
	}
}

func addParam(block *ir.Block, value *ir.Value, incoming []ir.Incoming) {
	block.Params = append(slices.Clip(block.Params), value)
	for _, pred := range incoming {
		pred.Edge.Args = append(slices.Clip(pred.Edge.Args), value)
	}
}

func (r *renamer) rename(block *ir.Block) {
	type binding struct{ value, previous *ir.Value }
	var undo []binding
	bind := func(value, to *ir.Value) {
		undo = append(undo, binding{value, r.current[value.ID]})
		r.current[value.ID] = to
	}
	define := func(values []*ir.Value) []*ir.Value {
		renamed := slices.Clone(values)
		for i, value := range values {
			if r.isMultiple(value) {
				renamed[i] = Twin(r.f, value)
			}
			bind(value, renamed[i])
		}
		return renamed
	}
	block.Params = define(block.Params)
	kept := block.Instrs[:0]
	for _, in := range block.Instrs {
		in.Args = r.read(in.Args)
		if in.Op == ir.OpMove {
			if source := in.Args[0]; source.Const == nil && source.Variable == nil {
				source.Variable = in.Result().Variable
			}
			bind(in.Result(), in.Args[0])
			continue
		}
		in.Results = define(in.Results)
		kept = append(kept, in)
	}
	block.Instrs = kept
	for i := range block.Succs {
		block.Succs[i].Args = r.read(block.Succs[i].Args)
	}
	for _, child := range r.children[block.ID] {
		r.rename(child)
	}
	for _, b := range slices.Backward(undo) {
		r.current[b.value.ID] = b.previous
	}
}

func (r *renamer) read(values []*ir.Value) []*ir.Value {
	renamed := make([]*ir.Value, len(values))
	for i, value := range values {
		switch {
		case value.Const != nil:
			renamed[i] = value
		case r.current[value.ID] != nil:
			renamed[i] = r.current[value.ID]
		default: // only on a path that cannot be taken
			renamed[i] = ir.Nil()
		}
	}
	return renamed
}
