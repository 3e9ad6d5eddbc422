package ownership

import (
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
)

// hold is how a function keeps a value valid. Each is a weaker promise than the one
// before, so where paths meet the greatest applies.
type hold uint8

const (
	stable    hold = iota // lent for the whole call
	anchored              // reached from a stable value: lent until something writes
	dependent             // reached from a value that may be ours: lent until a write or a release
	owned                 // not lent at all
)

// references tells which values of a function stand for a counted reference.
type references struct {
	f           *ir.Function
	definitions ir.Definitions
}

// root returns the value whose reference an operand uses, or nil if it needs no count.
func (r references) root(value *ir.Value) *ir.Value {
	if cell := r.definitions.Of(value, ir.OpNewCell); cell != nil && value.Type == ir.TypeSlot && cell.Mask.May(ir.TypeCounted) {
		return value // stands for the reference in the slot
	}
	if !value.Type.May(ir.TypeCounted) || value == r.f.Varargs {
		return nil
	}
	return r.definitions.Root(value)
}

// track is root, less the constants.
func (r references) track(value *ir.Value) *ir.Value {
	if root := r.root(value); root != nil && root.Const == nil {
		return root
	}
	return nil
}

// Consumes reports whether an instruction takes over the reference in argument i, from 0.
func Consumes(in *ir.Instr, i int) bool {
	switch in.Op {
	case ir.OpNewTable, ir.OpNewCell, ir.OpStaticSet, ir.OpReturn:
		return true
	case ir.OpClosure:
		return in.Function.Storage == ir.OnHeap
	case ir.OpCellSet, ir.OpCaptureSet:
		return i == 1
	case ir.OpPack:
		return !in.Spread
	case ir.OpCall:
		return in.Callee != nil && i > 0 && i <= len(in.Callee.Params) && in.Callee.Params[i-1].Owned
	case ir.OpPrimitive:
		return primitive.Named(in.Primitive).Consumes(i)
	default:
		return false
	}
}

// gives returns how result i is held, where weakest is the greatest hold among the arguments.
func (r references) gives(in *ir.Instr, i int, weakest hold) hold {
	loan := min(max(weakest, anchored), dependent)
	switch in.Op {
	case ir.OpCapture:
		if in.Variable.Mode != ir.CaptureInContext && !in.Function.Chunk.SharedUpvalues {
			return min(weakest, dependent)
		}
		return loan
	case ir.OpStaticGet:
		if in.Immutable {
			return stable
		}
		return loan
	case ir.OpCellGet:
		return loan
	case ir.OpPrimitive:
		switch holding := primitive.Named(in.Primitive).Gives(i); {
		case holding == primitive.Owned:
			return owned
		case holding == primitive.Lasting, in.Spread && in.Args[len(in.Args)-1] == r.f.Varargs:
			return stable
		}
		return loan
	default:
		return owned
	}
}

// attempt returns the primitive, just before a block's branch on its result, that
// writes only if it succeeds. Loans still hold on the path of its failure.
func attempt(block *ir.Block) *ir.Instr {
	n, last := len(block.Instrs), block.Terminator()
	if n < 2 || last.Op != ir.OpBranch {
		return nil
	}
	in := block.Instrs[n-2]
	if in.Op != ir.OpPrimitive || len(in.Results) != 1 || in.Result() != last.Args[0] {
		return nil
	}
	if p := primitive.Named(in.Primitive); p.MayFail() && p.Effect == primitive.Writes {
		return in
	}
	return nil
}
