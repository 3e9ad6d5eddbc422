package ir

import "strings"

// Type is the set of things that a value may be at run time. The empty set
// belongs to a value that is never computed.
type Type uint16

// The members of a Type.
const (
	TypeNil Type = 1 << iota
	TypeFalse
	TypeTrue
	TypeInt
	TypeFloat
	TypeString
	TypeTable
	TypeClosure       // a function on the heap
	TypeLightFunction // a function in static storage or on the stack
	TypeOther         // userdata or a coroutine
	TypeCell
	TypeSlot    // a cell that is not on the heap: a pointer into a frame
	TypePack    // no value, or several
	TypeFailure // what a fast path gives when it does not apply

	TypeBool     = TypeFalse | TypeTrue
	TypeFalsy    = TypeNil | TypeFalse
	TypeNumber   = TypeInt | TypeFloat
	TypeFunction = TypeClosure | TypeLightFunction
	TypeAny      = TypeCell - 1 // any Lua value
	TypeCounted  = TypeString | TypeTable | TypeClosure | TypeOther | TypeCell | TypePack
)

// Is reports whether every member of t is in other.
func (t Type) Is(other Type) bool { return t&^other == 0 }

// May reports whether some member of t is in other.
func (t Type) May(other Type) bool { return t&other != 0 }

var typeNames = []struct {
	members Type
	name    string
}{
	{TypeAny, "any"}, {TypeNil, "nil"}, {TypeBool, "bool"}, {TypeFalse, "false"}, {TypeTrue, "true"},
	{TypeNumber, "number"}, {TypeInt, "int"}, {TypeFloat, "float"}, {TypeString, "string"},
	{TypeTable, "table"}, {TypeFunction, "function"}, {TypeClosure, "closure"},
	{TypeLightFunction, "light"}, {TypeOther, "other"}, {TypeCell, "cell"}, {TypeSlot, "slot"}, {TypePack, "pack"},
	{TypeFailure, "failure"},
}

func (t Type) String() string {
	if t == 0 {
		return "never"
	}
	var names []string
	for _, entry := range typeNames {
		if entry.members.Is(t) {
			names = append(names, entry.name)
			t &^= entry.members
		}
	}
	return strings.Join(names, "|")
}

// ArithmeticType returns the kinds of number that an operator gives for two kinds of number.
func ArithmeticType(op Op, a, b Type) Type {
	switch op {
	case OpDiv, OpPow:
		return TypeFloat
	case OpBitAnd, OpBitOr, OpBitXor, OpShiftLeft, OpShiftRight, OpBitNot:
		return TypeInt
	default:
		return a&b&TypeInt | (a|b)&TypeFloat
	}
}

// TypeNamed returns the values for which Lua's type function gives a name, or 0 if no Type is just those.
func TypeNamed(name string) Type {
	return map[string]Type{
		"nil": TypeNil, "boolean": TypeBool, "number": TypeNumber, "string": TypeString, "table": TypeTable, "function": TypeFunction,
	}[name]
}

// BranchTypes has the conditions that take each successor of a branch.
var BranchTypes = [2]Type{TypeAny &^ TypeFalsy, TypeFalsy}
