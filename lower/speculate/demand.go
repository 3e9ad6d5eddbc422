package speculate

import (
	"github.com/neap-lua/neap/lower/guess"
	"github.com/neap-lua/neap/lower/ir"
)

func provenType(value *ir.Value) ir.Type { return value.Type }

func eachDemand(in *ir.Instr, visit func(*ir.Value, ir.Type)) {
	for i, arg := range in.Args {
		if t := demand(in, i, provenType); t != 0 && arg.Const == nil {
			visit(arg, t)
		}
	}
}

// likelyTypes returns the types that a value of a known type is likely to have, or 0 for no idea.
func likelyTypes(value *ir.Value, known ir.Type) ir.Type {
	known &^= ir.TypeFalsy | ir.TypePack
	if g := value.Guess; known&(known-1) != 0 && g != nil {
		return g.Types & known
	}
	if known&(known-1) != 0 && !known.Is(ir.TypeNumber) && !known.Is(ir.TypeFunction) {
		return 0
	}
	return known
}

// demand returns the types that the fast form of an instruction wants of operand i, or 0 for none.
func demand(in *ir.Instr, i int, typeOf func(*ir.Value) ir.Type) ir.Type {
	likely := func(i int) ir.Type { return likelyTypes(in.Args[i], typeOf(in.Args[i])) }
	other := len(in.Args) - 1 - i
	switch in.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpDiv, ir.OpFloorDiv, ir.OpMod, ir.OpPow, ir.OpNegate:
		if !in.Overloaded && mayBeNumber(likely(i)) && mayBeNumber(likely(other)) {
			return numberKind(in.Args[i], likely(i), likely(other))
		}
	case ir.OpBitAnd, ir.OpBitOr, ir.OpBitXor, ir.OpShiftLeft, ir.OpShiftRight, ir.OpBitNot:
		if !in.Overloaded && mayBeInteger(likely(i)) && mayBeInteger(likely(other)) {
			return ir.TypeInt
		}
	case ir.OpLess, ir.OpLessEqual:
		switch both := likely(0) | likely(1); {
		case both == ir.TypeString:
			return ir.TypeString
		case both != 0 && both.Is(ir.TypeNumber), typeOf(in.Args[other]).Is(ir.TypeNumber) && !in.Overloaded:
			return numberKind(in.Args[i], likely(i), likely(other))
		}
	case ir.OpForPrepare:
		if mayBeInteger(likely(0)) && mayBeInteger(likely(1)) && mayBeInteger(likely(2)) && !(likely(0) | likely(1) | likely(2)).May(ir.TypeFloat) {
			return ir.TypeInt
		}
	case ir.OpLength:
		if t := likely(0) & (ir.TypeTable | ir.TypeString); !in.Overloaded && (t == ir.TypeTable || t == ir.TypeString) && !isVague(in.Args[0]) {
			return t
		}
	case ir.OpGet, ir.OpSet, ir.OpMethod:
		return accessDemand(in, i, likely)
	case ir.OpIterate:
		if symbol := guess.LikelyBuiltin(in.Args[0]); i > 0 && symbol == guess.Symbol("base.ipairs_step") {
			return [...]ir.Type{1: ir.TypeTable, 2: ir.TypeInt}[i]
		} else if i == 1 && symbol == guess.Symbol("base.next") {
			return ir.TypeTable
		}
	default:
	}
	return 0
}

func accessDemand(in *ir.Instr, i int, likely func(int) ir.Type) ir.Type {
	object := likely(0)
	switch {
	case in.Overloaded || object != 0 && !object.May(ir.TypeTable):
	case i == 0 && (in.Op != ir.OpMethod || object == ir.TypeTable && !isVague(in.Args[0])):
		return ir.TypeTable
	case i == 1 && (likely(1) == ir.TypeInt || likely(1) == ir.TypeString) && !isVague(in.Args[1]):
		return likely(1)
	case i == 2 && in.Scalars && likely(2) != 0 && likely(2).Is(ir.TypeNumber) && !isVague(in.Args[2]):
		return likely(2)
	}
	return 0
}

func isVague(value *ir.Value) bool {
	return value.Guess != nil && value.Guess.Vague && value.Type&(value.Type-1) != 0
}

func mayBeNumber(likely ir.Type) bool { return likely == 0 || likely.May(ir.TypeNumber) }

func mayBeInteger(likely ir.Type) bool {
	return likely == 0 || likely&ir.TypeNumber == ir.TypeInt || likely&ir.TypeNumber == ir.TypeNumber
}

// numberKind returns the kinds of number to allow for, given what the other operand is likely to be.
func numberKind(value *ir.Value, likely, other ir.Type) ir.Type {
	kinds := likely & ir.TypeNumber
	switch {
	case kinds != 0 && !isVague(value):
		return kinds
	case !kinds.May(ir.TypeFloat) && other&ir.TypeNumber == ir.TypeInt:
		return ir.TypeInt
	default:
		return ir.TypeNumber
	}
}
