package ir

import (
	"fmt"
	"strings"
)

// Native holds what the native passes decide about a function.
type Native struct {
	// Exposed says that callers which the compiler cannot see may reach it.
	Exposed bool
	// Returns has the type of each result if there is always the same number of
	// them; otherwise ReturnsPack is set and the body returns them as one pack.
	Returns     []Type
	ReturnsPack bool
	// Compact says that the function is compiled for size: no guesses, no inlining.
	Compact bool
	// Speculated says that it has a general copy of its code, in Cold blocks.
	Speculated bool
	// NeedsThunk says that some call reaches it through the uniform signature.
	NeedsThunk bool
	// Recursive says that it lies on a cycle of direct calls, so its body tests the stack.
	Recursive bool
	// GlobalName is the static global variable that holds it, for tracebacks.
	GlobalName string
	Storage    Storage
}

// Storage is where the closures of a function live.
type Storage uint8

// The kinds of storage.
const (
	OnHeap Storage = iota
	OnStack
	InStaticData
)

// ClosureType is the type of the function's closures.
func (n *Native) ClosureType() Type {
	if n.Storage == OnHeap {
		return TypeClosure
	}
	return TypeLightFunction
}

// NativeInstr holds what the native passes decide about an instruction.
type NativeInstr struct {
	Mask      Type
	Primitive string
	Callee    *Function // what a call is proven to reach, and calls directly
	Inlined   *Instr    // the call that this instruction was inlined at
	Origin    *Function // the function whose source it comes from, if inlined

	Tail        bool // a call that the source makes as a tail call
	Unsettled   bool // its pack may be a pending tail call, and is returned as it is
	Pinned      bool // an allocation that stays, even unused, because it paces the collector
	Nonzero     bool // a test has ruled out a divisor or a step of zero
	Optional    bool // a branch whose second successor is right whatever the condition
	Tried       bool // a call whose likely callees have been tested for already
	Initialises bool // the first store to a static, so there is nothing to release
	Immutable   bool // a load from a place that is written once

	Hint

	// Owned lists the references that the function holds while the instruction
	// runs, if it may raise or yield: unwinding releases exactly these.
	Owned []*Value
	// Spent lists those that a call lends for the last time. The callee may take them
	// over, so the release of one lists it too, and gives up only what is left in its slot.
	Spent []*Value
}

// notes returns the decisions in text, for the printer.
func (n *NativeInstr) notes() []string {
	var notes []string
	add := func(holds bool, format string, text string) {
		if holds {
			notes = append(notes, fmt.Sprintf(format, text))
		}
	}
	add(n.Mask != 0 && n.Primitive == "", "in %s", n.Mask.String())
	add(n.Callee != nil, "%s", "direct")
	add(n.Tail, "%s", "tail")
	add(n.Nonzero, "%s", "nonzero")
	owned := make([]string, len(n.Owned))
	for i, value := range n.Owned {
		owned[i] = value.String()
	}
	add(len(owned) > 0, "owning %s", strings.Join(owned, " "))
	return notes
}

// Result returns the only result of an instruction.
func (in *Instr) Result() *Value { return in.Results[0] }

// IsCall reports whether the instruction calls its first argument.
func (in *Instr) IsCall() bool { return in.Op == OpCall || in.Op == OpTailCall || in.Op == OpIterate }

// Fixed returns the arguments before the spread pack, or all if there is none.
func (in *Instr) Fixed() []*Value {
	if in.Spread {
		return in.Args[:len(in.Args)-1]
	}
	return in.Args
}

// Clone returns a copy that shares no list of operands with the original.
func (in *Instr) Clone() *Instr {
	clone := *in
	clone.Args = append([]*Value(nil), in.Args...)
	clone.Results = append([]*Value(nil), in.Results...)
	return &clone
}

// Derive returns a new instruction at the same place in the source.
func (in *Instr) Derive(op Op, results []*Value, args ...*Value) *Instr {
	return &Instr{
		Op: op, Results: results, Args: args, Pos: in.Pos,
		NativeInstr: NativeInstr{Inlined: in.Inlined, Origin: in.Origin},
	}
}

// Source returns the function whose text an instruction of f comes from.
func (in *Instr) Source(f *Function) *Function {
	if in.Origin != nil {
		return in.Origin
	}
	return f
}

// Functions returns the functions of all chunks.
func (p *Program) Functions() []*Function {
	var functions []*Function
	for _, chunk := range p.Chunks() {
		functions = append(functions, chunk.Functions...)
	}
	return functions
}
