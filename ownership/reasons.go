package ownership

import (
	"fmt"

	"github.com/neap-lua/neap/lower/ir"
)

// Step is one link in the reason why something escapes.
type Step struct {
	Function *ir.Function
	At       *ir.Instr
	How      string // a clause such as "it is returned"
}

// OfClosures returns the shortest way by which a function's closures escape, or nil.
// The graph may be nil.
func (g *Escapes) OfClosures(f *ir.Function) []Step {
	if g == nil {
		return nil
	}
	return g.closures[f].wayOut()
}

// OfCells does the same for the cells of a variable.
func (g *Escapes) OfCells(variable *ir.Variable) []Step {
	if g == nil {
		return nil
	}
	return g.cells[variable].wayOut()
}

func (n *node) wayOut() []Step {
	var steps []Step
	for ; n != nil && n.why != nil; n = n.why.to {
		if n.why.how != "" {
			steps = append(steps, Step{n.why.f, n.why.in, n.why.how})
		}
	}
	return steps
}

// WayOut says how an instruction lets an operand out of the compiler's sight.
func WayOut(in *ir.Instr) string {
	switch in.Op {
	case ir.OpReturn, ir.OpPack:
		return "it is returned"
	case ir.OpTailCall:
		return "it takes part in a tail call, which ends this frame"
	case ir.OpNewTable, ir.OpSet, ir.OpInitField, ir.OpInitItems:
		return "it is stored in a table"
	case ir.OpNewCell, ir.OpStaticSet, ir.OpCaptureSet:
		return "it is stored in a variable that closures share"
	default:
		return "it is an operand that a metamethod may see"
	}
}

// Describe names a function in a reason.
func Describe(f *ir.Function) string {
	if f.Name == "" {
		return fmt.Sprintf("the function on line %d", f.Pos.Line)
	}
	return f.Name
}
