// Package primitive is what the compiler knows about the C runtime: how each of
// its functions takes and gives values, and what it may do meanwhile.
//
// The facts have one source, the declarations that runtime-c/src/neap.h reaches.
// Typedefs such as Owned and Borrowed mark parameters and results there, and macros
// such as RT_WRITES mark effects.
package primitive

import (
	"strings"

	"github.com/neap-lua/neap/lower/ir"
)

//go:generate go run ../../internal/primgen/cmd ../../runtime-c/src/neap.h table_gen.go

// Effect bounds what an instruction may do. Each includes those before it.
type Effect uint8

// The effects.
const (
	Pure      Effect = iota
	Allocates        // a loop around it needs a safepoint
	Stores           // changes objects, but drops no reference
	Writes           // may drop references, which ends borrows from the heap
	RunsLua          // may raise, yield or run Lua code, so the frame must be current
)

// Kind is the C type of a parameter or a result.
type Kind uint8

// The kinds. The last five are parameters only.
const (
	Void Kind = iota
	Value
	Int
	Float
	Bool
	Table
	String
	List        // the remaining arguments, as a count and an array
	FieldCache  // takes no argument: a cache for the instruction's key
	MethodCache // likewise
	Shape       // takes no argument: the shape of the instruction's keys
	Output      // takes no argument: a pointer to the next result
)

// Holding says who owns a reference that is passed.
type Holding uint8

// The holdings.
const (
	Borrowed Holding = iota // as a result, valid until something Writes
	Owned                   // a parameter that is consumed, or a result that must be
	Lasting                 // a result that needs no count
)

// Operand is a parameter or a result.
type Operand struct {
	Kind    Kind
	Holding Holding
}

// Primitive is a function of the runtime.
type Primitive struct {
	Name   string
	Effect Effect
	Result Operand
	Params []Operand
}

// Named returns a primitive, which must exist.
func Named(name string) *Primitive {
	found, ok := table()[name]
	if !ok {
		panic("the runtime declares no primitive " + name)
	}
	return found
}

// MayFail reports whether the primitive changes nothing when it gives false.
func (p *Primitive) MayFail() bool { return strings.HasPrefix(p.Name, "rt_try_") }

// Consumes reports whether it takes over the reference in argument i, from 0.
func (p *Primitive) Consumes(i int) bool {
	for _, param := range p.Params {
		if param.Kind <= List {
			if i == 0 || param.Kind == List {
				return param.Holding == Owned
			}
			i--
		}
	}
	return false
}

// Gives returns how result i, from 0, is held.
func (p *Primitive) Gives(i int) Holding {
	for _, param := range p.Params {
		if param.Kind == Output {
			if i--; i == 0 {
				return param.Holding
			}
		}
	}
	return p.Result.Holding
}

// EffectOf returns the effect of an instruction whose primitive has been selected.
func EffectOf(in *ir.Instr) Effect {
	switch in.Op {
	case ir.OpPrimitive:
		return Named(in.Primitive).Effect
	case ir.OpCall, ir.OpDataTable:
		return RunsLua
	case ir.OpPack:
		if in.Spread {
			return RunsLua
		}
		return Allocates
	case ir.OpNewTable, ir.OpNewCell, ir.OpClosure:
		return Allocates
	case ir.OpCellSet, ir.OpStaticSet, ir.OpCaptureSet:
		if in.Mask.May(ir.TypeCounted) && !in.Initialises {
			return Writes
		}
		return Stores
	default:
		return Pure
	}
}
