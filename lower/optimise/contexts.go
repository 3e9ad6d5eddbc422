package optimise

import (
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/ssa"
)

// FoldCellsIntoContexts moves a variable into the only context that uses it.
//
//	local function counter()
//	  local count = 0
//	  return function() count = count + 1; return count end
//	end
//
// One closure is made for each count, and counter never touches it afterwards, so
// the closure's field can be the variable itself: one allocation instead of two.
func FoldCellsIntoContexts(p *Program) {
	shared := map[*ir.Variable]bool{}
	for _, f := range p.Functions() {
		findSharedCells(f, shared)
	}
	for _, f := range p.Functions() {
		definitions := f.Definitions()
		folds := func(cell *ir.Value) *ir.Instr {
			if in := cellSource(definitions, cell); in != nil && !shared[in.Variable] {
				return in
			}
			return nil
		}
		for _, in := range f.Instrs() {
			if in.Op == ir.OpClosure {
				for i, arg := range in.Args {
					if cell := folds(arg); cell != nil {
						in.Args[i], cell.Variable.Mode = cell.Args[0], ir.CaptureInContext
					}
				}
			}
			if in.Op != ir.OpCellGet && in.Op != ir.OpCellSet {
				continue
			}
			if field := folds(in.Args[0]); field != nil {
				in.Args[0], in.Function, in.Index = field.Args[0], field.Function, field.Index
				in.Op = map[ir.Op]ir.Op{ir.OpCellGet: ir.OpCapture, ir.OpCellSet: ir.OpCaptureSet}[in.Op]
				in.Variable.Mode = ir.CaptureInContext
			}
		}
		ssa.RemoveUnused(f)
	}
}

// cellSource returns the instruction that makes or fetches a cell.
func cellSource(definitions ir.Definitions, cell *ir.Value) *ir.Instr {
	if cell.Type != ir.TypeCell {
		return nil
	}
	if in := definitions.Of(cell, ir.OpNewCell); in != nil {
		return in
	}
	return definitions.Of(cell, ir.OpCapture)
}

// findSharedCells marks the variables whose cell this function needs as such.
func findSharedCells(f *ir.Function, shared map[*ir.Variable]bool) {
	definitions, innermost := f.Definitions(), f.InnermostLoops()
	madeIn, captured := map[*ir.Instr]*ir.Block{}, map[*ir.Instr]bool{}
	for block, in := range f.Instrs() {
		if in.Op == ir.OpNewCell {
			madeIn[in] = block
		}
		for _, arg := range in.Args {
			source := cellSource(definitions, arg)
			if source == nil {
				continue
			}
			owner := source.Variable.Owner
			alone := owner != nil && !owner.Chunk.SharedUpvalues
			if source.Op == ir.OpCapture {
				alone = alone && (in.Op == ir.OpCellGet || in.Op == ir.OpCellSet)
			} else {
				// Only a context on the heap releases its fields.
				alone = alone && in.Op == ir.OpClosure && in.Function.Storage == ir.OnHeap && !captured[source] &&
					innermost[block.ID] == innermost[madeIn[source].ID]
				captured[source] = true
			}
			shared[source.Variable] = shared[source.Variable] || !alone
		}
	}
}
