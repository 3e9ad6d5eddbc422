package ir

// Op is what an instruction does. In the notes below, r and a stand for the
// results and the arguments. Any argument may be a constant.
type Op uint8

// The operations. Each has a row in ops.
const (
	OpMove Op = iota // r0 = a0

	OpAdd // r0 = a0 + a1, with metamethods, as are the operators that follow
	OpSub
	OpMul
	OpDiv
	OpFloorDiv
	OpMod
	OpPow
	OpBitAnd
	OpBitOr
	OpBitXor
	OpShiftLeft
	OpShiftRight
	OpNegate
	OpBitNot
	OpNot
	OpLength
	OpConcat    // r0 = a0 .. a1 .. and so on, from the right; at most MaxGroup arguments
	OpEqual     // r0 = a0 == a1
	OpLess      // r0 = a0 < a1
	OpLessEqual // r0 = a0 <= a1

	OpGlobals // r0 = the global table, where _ENV cannot change
	OpGet     // r0 = a0[a1]
	OpMethod  // r0 = a0[a1], for a call of the form a0:name()
	OpSet     // a0[a1] = a2

	// OpNewTable makes a table. Its first arguments are the values of Keys,
	// which are distinct short strings; the rest are items 1, 2 and so on.
	// There are at most MaxGroup arguments.
	OpNewTable
	OpDataTable // r0 = a fresh table built from Data
	OpInitField // a0[a1] = a2, as a constructor's keyed field does it
	OpInitItems // a0[Index], a0[Index+1]... = a1, a2...; may Spread; at most MaxGroup items

	OpNewCell // r0 = a fresh cell for Variable, holding a0
	OpCellGet // r0 = the content of cell a0, which belongs to Variable
	OpCellSet // the content of cell a0, which belongs to Variable, = a1
	OpClosure // r0 = a closure of Function; one argument, a value or a cell, for each of its Captures
	OpCapture // r0 = field Index of closure a0, whose code is Function; the field is for Variable

	OpCall   // r0, r1... = a0(a1, a2...); may Spread and be Open
	OpUnpack // r0, r1... = the first values of pack a0, padded with nil

	// OpForPrepare checks a numeric for's start a0, limit a1 and step a2.
	// r0 says whether the body runs, r1 to r3 are the loop's hidden index, limit
	// and step, and r4 is the first value of its variable. A branch on r0 follows.
	OpForPrepare
	// OpForStep advances the hidden index a0, given the limit a1 and step a2.
	// r0 says whether the body runs again, r1 is the new index (the same register
	// as a0) and r2 is the variable's next value. A branch on r0 follows.
	OpForStep
	// OpIterate is a generic for's call r0, r1... = a0(a1, a2). It is followed by
	// a test of r0 against nil, and the body starts by moving r0 to a2.
	OpIterate

	OpMarkClose // a0 is to be closed, unless it is false or nil; Names[0].Text names its variable
	OpClose     // close a0, the latest value given to OpMarkClose
	OpKeep      // the arguments are named variables that are in scope up to here

	OpJump     // continue at Succs[0]
	OpBranch   // continue at Succs[0] if a0 is neither false nor nil, else at Succs[1]
	OpReturn   // return a0, a1...; may Spread
	OpTailCall // return a0(a1, a2...) in constant space; may Spread

	// Only the native passes emit the rest.

	OpIsType     // r0 = whether a0 is in Mask
	OpNarrow     // r0 = a0, which a test has shown to be in Mask, and a closure of any Function
	OpIsFunction // r0 = whether a0 is a closure of Function
	OpStaticGet  // r0 = static variable Index, which is Variable
	OpStaticSet  // static variable Index = a0
	OpCaptureSet // field Index of closure a0, which holds Variable itself, = a1
	// OpPrimitive calls the runtime function Primitive. Keys names the key of
	// its cache, or the keys of its shape; Mask bounds its result.
	OpPrimitive
	OpPack        // r0 = a0, a1... as one pack; may Spread
	OpUnreachable // ends a block whose end is never reached
	OpRetain      // take a reference of our own to a0
	OpRelease     // give up our reference to a0

	opCount
)

// MaxGroup bounds the operands of instructions that lowering can split, so that
// they fit a register window.
const MaxGroup = 50

// IsArithmetic reports whether the operation is one of the operators from OpAdd to OpBitNot.
func (op Op) IsArithmetic() bool { return op >= OpAdd && op <= OpBitNot }

// IsBitwise reports whether it is one of those that work on integers alone.
func (op Op) IsBitwise() bool { return op >= OpBitAnd && op <= OpShiftRight || op == OpBitNot }

// IsComparison reports whether it is one of those that give a boolean, whatever their metamethod does.
func (op Op) IsComparison() bool { return op >= OpEqual && op <= OpLessEqual }

// HasMetamethod reports whether it is an operator that a metamethod can define.
func (op Op) HasMetamethod() bool { return op >= OpAdd && op <= OpLessEqual && op != OpNot }
