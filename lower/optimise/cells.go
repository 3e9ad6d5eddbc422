package optimise

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/ssa"
)

// PromoteCells turns a captured variable back into a plain one, once every closure
// over it has been inlined away.
//
//	local sum = 0                              local sum = 0
//	each(list, function(v) sum = sum + v end)  for i = 1, #list do sum = sum + list[i] end
//
// It reports whether it changed any.
func PromoteCells(p *Program) (changed bool) {
	for _, f := range p.Functions() {
		if f.Compact {
			continue
		}
		dissolveKeptClosures(f)
		definitions, needed := f.Definitions(), map[*ir.Value]bool{}
		ssa.EachUse(f, func(in *ir.Instr, value *ir.Value) {
			needed[value] = needed[value] || in == nil || in.Op != ir.OpCellGet && in.Op != ir.OpCellSet && in.Op != ir.OpKeep
		})
		contents := map[*ir.Value]*ir.Value{}
		content := func(cell *ir.Value) *ir.Value {
			if definitions.Of(cell, ir.OpNewCell) == nil || needed[cell] {
				return nil
			}
			if contents[cell] == nil {
				contents[cell] = f.NewValue()
				contents[cell].Variable, contents[cell].Type = cell.Variable, ir.TypeAny
			}
			return contents[cell]
		}
		for _, block := range f.Blocks {
			ssa.Rewrite(f, block, func(e *ssa.Emitter, in *ir.Instr) bool { return promote(e, in, content, p.WatchesLifetimes) })
		}
		if len(contents) > 0 {
			ssa.Restore(f)
			changed = true
		}
	}
	return changed
}

func promote(e *ssa.Emitter, in *ir.Instr, content func(*ir.Value) *ir.Value, keeps bool) bool {
	switch {
	case in.Op == ir.OpNewCell && content(in.Result()) != nil:
		e.Move(content(in.Result()), in.Args[0])
	case in.Op == ir.OpCellGet && content(in.Args[0]) != nil:
		e.Move(in.Result(), content(in.Args[0]))
	case in.Op == ir.OpCellSet && content(in.Args[0]) != nil:
		if keeps {
			e.Effect(ir.OpKeep, content(in.Args[0]))
		}
		e.Move(content(in.Args[0]), in.Args[1])
	case in.Op == ir.OpKeep:
		for i, arg := range in.Args {
			if content(arg) != nil {
				in.Args[i] = content(arg)
			}
		}
		return false
	default:
		return false
	}
	return true
}

// dissolveKeptClosures drops a closure that is only kept in scope, and keeps what it captures instead.
func dissolveKeptClosures(f *ir.Function) {
	for again := true; again; {
		again = false
		definitions, used := f.Definitions(), map[*ir.Value]bool{}
		ssa.EachUse(f, func(in *ir.Instr, value *ir.Value) { used[value] = used[value] || in == nil || in.Op != ir.OpKeep })
		for _, in := range f.Instrs() {
			if in.Op != ir.OpKeep {
				continue
			}
			var kept []*ir.Value
			for _, arg := range in.Args {
				if closure := definitions.Of(arg, ir.OpClosure); closure != nil && !used[arg] && !closure.Pinned {
					kept, again = slices.Concat(kept, closure.Args), true
				} else {
					kept = append(kept, arg)
				}
			}
			in.Args = kept
		}
		ssa.RemoveUnused(f)
	}
}
