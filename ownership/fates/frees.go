package fates

import (
	"maps"
	"slices"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/ownership"
)

// findAllocations notes what a function allocates, and where it gives up each such reference.
func (s *Sites) findAllocations(f *ir.Function) {
	holders := map[*ir.Value][]*site{}
	for block, in := range f.Instrs() {
		if key, ok := originOf(f, in); ok && s.byOrigin[key] != nil {
			site := s.byOrigin[key]
			site.made, site.madeHot = true, site.madeHot || !block.Cold
			site.madeWith[in.Inlined] = site.madeWith[in.Inlined] || !block.Cold
			holders[in.Result()] = append(holders[in.Result()], site)
		}
	}
	followReferences(f, holders)
	for block, in := range f.Instrs() {
		for i, arg := range in.Args {
			for _, site := range holders[arg] {
				if how := givesUp(in, i); how != "" && !block.Cold {
					site.Frees = append(site.Frees, noteAt(f, in, how))
				}
			}
		}
	}
}

// passesOn reports whether an instruction's result is its first argument, reference and all.
func passesOn(in *ir.Instr) bool {
	return in.Op == ir.OpMove || in.Op == ir.OpNarrow || in.Primitive == "rt_with_metatable"
}

// followReferences adds the other values that may be each allocation.
func followReferences(f *ir.Function, holders map[*ir.Value][]*site) {
	next := map[*ir.Value][]*ir.Value{}
	for _, block := range f.Blocks {
		for _, in := range block.Instrs {
			if passesOn(in) {
				next[in.Args[0]] = append(next[in.Args[0]], in.Result())
			}
		}
		for _, edge := range block.Succs {
			for i, arg := range edge.Args {
				next[arg] = append(next[arg], edge.To.Params[i])
			}
		}
	}
	for pending := slices.Collect(maps.Keys(holders)); len(pending) > 0; pending = pending[1:] {
		for _, to := range next[pending[0]] {
			for _, site := range holders[pending[0]] {
				if !slices.Contains(holders[to], site) {
					holders[to], pending = append(holders[to], site), append(pending, to)
				}
			}
		}
	}
}

// givesUp says what an instruction does with the reference of argument i, unless it only borrows it.
func givesUp(in *ir.Instr, i int) string {
	switch {
	case in.Op == ir.OpRelease:
		return "released, and freed if that was the last reference"
	case !ownership.Consumes(in, i) || (passesOn(in) && i == 0):
		return ""
	case in.Op == ir.OpReturn || in.Op == ir.OpPack:
		return "handed to the caller"
	case in.Op == ir.OpClosure:
		return "handed to the context of " + ownership.Describe(in.Function)
	case in.Op == ir.OpCall:
		return "handed to " + ownership.Describe(in.Callee)
	case in.Op == ir.OpStaticSet:
		return "kept until the program ends or the variable changes"
	}
	return "handed to the table or variable that it is stored in"
}
