package ssa

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
)

// IsRemovable reports whether an instruction does nothing but give its results.
func IsRemovable(in *ir.Instr) bool {
	switch {
	case in.Pinned:
		return false
	case in.Op == ir.OpPrimitive:
		return primitive.Named(in.Primitive).Effect <= primitive.Allocates
	default:
		return in.Op.OnlyComputes() || primitive.Direct(in) != ""
	}
}

// RemoveUnused deletes the instructions and block parameters that nothing needs.
func RemoveUnused(f *ir.Function) {
	definitions := f.Definitions()
	type param struct{ block, index int }
	params := make(map[*ir.Value]param)
	for _, block := range f.Blocks {
		for i, value := range block.Params {
			params[value] = param{block.ID, i}
		}
	}
	incoming := f.Predecessors()
	needed := make([]bool, f.NumValues)
	var pending []*ir.Value
	need := func(values ...*ir.Value) {
		for _, value := range values {
			if value.Const == nil && !needed[value.ID] {
				needed[value.ID] = true
				pending = append(pending, value)
			}
		}
	}
	for _, in := range f.Instrs() {
		if !IsRemovable(in) {
			need(in.Args...)
		}
	}
	for len(pending) > 0 {
		value := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if in := definitions[value.ID]; in != nil {
			need(in.Args...)
		} else if p, isParam := params[value]; isParam {
			for _, pred := range incoming[p.block] {
				need(pred.Edge.Args[p.index])
			}
		}
	}
	isNeeded := func(value *ir.Value) bool { return needed[value.ID] }
	for _, block := range f.Blocks {
		block.Instrs = slices.DeleteFunc(block.Instrs, func(in *ir.Instr) bool {
			return !slices.ContainsFunc(in.Results, isNeeded) && IsRemovable(in)
		})
		keepParams(block, incoming[block.ID], isNeeded)
	}
}

// keepParams drops a block's other parameters, and the arguments for them.
func keepParams(block *ir.Block, incoming []ir.Incoming, keep func(*ir.Value) bool) {
	params := block.Params
	if !slices.ContainsFunc(params, func(param *ir.Value) bool { return !keep(param) }) {
		return
	}
	filter := func(values []*ir.Value) []*ir.Value {
		var kept []*ir.Value
		for i, value := range values {
			if keep(params[i]) {
				kept = append(kept, value)
			}
		}
		return kept
	}
	for _, pred := range incoming {
		pred.Edge.Args = filter(pred.Edge.Args)
	}
	block.Params = filter(params)
}

// RemoveRedundantParams replaces each block parameter that always receives one
// value, however narrowed, by that value. It starts by assuming that of all of
// them, so that it sees through cycles.
func RemoveRedundantParams(f *ir.Function) {
	definitions, incoming := f.Definitions(), f.Predecessors()
	origins := make(map[*ir.Value]*ir.Value) // nil until a value reaches the parameter
	for _, block := range f.Blocks {
		for _, param := range block.Params {
			origins[param] = nil
		}
	}
	originOf := func(value *ir.Value) *ir.Value {
		for {
			value = definitions.Root(value)
			origin, isParam := origins[value]
			if !isParam || origin == value {
				return value
			}
			if value = origin; value == nil {
				return nil
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for _, block := range f.Blocks {
			for i, param := range block.Params {
				if origins[param] == param {
					continue
				}
				var origin *ir.Value
				for _, pred := range incoming[block.ID] {
					switch other := originOf(pred.Edge.Args[i]); {
					case other == nil:
					case origin == nil:
						origin = other
					case !ir.Same(origin, other):
						origin = param
					}
				}
				if previous := origins[param]; previous != origin && (previous == nil || !ir.Same(previous, origin)) {
					origins[param], changed = origin, true
				}
			}
		}
	}
	replaced := Substitution{}
	for _, block := range f.Blocks {
		var narrows []*ir.Instr
		for _, param := range block.Params {
			switch origin := originOf(param); {
			case origin == param:
			case origin.Const == nil && param.Type != 0 && !origin.Type.Is(param.Type):
				narrow := block.Instrs[0].Derive(ir.OpNarrow, []*ir.Value{param}, origin)
				narrow.Mask = param.Type
				narrows = append(narrows, narrow)
			default:
				replaced[param] = origin
			}
		}
		keepParams(block, incoming[block.ID], func(param *ir.Value) bool { return origins[param] == param })
		block.Instrs = append(narrows, block.Instrs...)
	}
	f.MapUses(replaced.Of)
}

// MergeBlocks joins each block to a predecessor that leads nowhere else.
func MergeBlocks(f *ir.Function) {
	incoming := f.Predecessors()
	for _, block := range f.Blocks {
		for len(block.Succs) == 1 {
			next := block.Succs[0].To
			if len(incoming[next.ID]) != 1 || len(next.Params) > 0 || next == block || block.Once && !next.Once {
				break
			}
			block.Instrs = append(block.Instrs[:len(block.Instrs)-1], next.Instrs...)
			block.Succs, next.Succs = next.Succs, nil
		}
	}
	f.Order()
}
