// Package bytecode turns the IR into code for the register VM.
//
// Each function goes through four steps:
//
//   - selection picks opcodes, and fuses instructions that belong together;
//   - allocation gives every value a register, from its lifetime;
//   - emission lays out the words, and records what each instruction should read;
//   - verification follows the finished code along every path, and proves that
//     each register that is read holds the IR value that was meant.
//
// An instruction is a 32-bit word of an opcode and the bytes A, B and C, followed
// by one word for each operand that may be large. So no count of constants and no
// jump distance is a limit. Registers past 255 are reached with MoveFar.
//
// A Prototype is immutable, and may be shared by states that run in parallel.
package bytecode

import (
	"sort"
	"unsafe"

	"github.com/neap-lua/neap/lower/ir"
)

// Prototype is the code of one function.
type Prototype struct {
	Source         string // the chunk's name
	Library        bool   // its frames show as [C]
	Name           string // for the disassembler
	Line, LastLine int32  // both 0 for a main function

	Params    int
	Variadic  bool
	FrameSize int
	Upvalues  []string

	// Code ends in a spare word, so that the address after any instruction lies inside it.
	Code      []Word
	Lines     []int32 // for each word
	Constants []ir.Constant
	Fields    []string   // one for each instruction that names a field, which has its own cache
	Layouts   [][]string // the keys of each NewTable
	Data      []*ir.TableData
	Children  []*Prototype

	Notes     []Note // in the order of the code
	Lifetimes []Lifetime
}

// Note holds what error messages call the operands of the instruction that ends at End.
type Note struct {
	End   int32
	Names []ir.Name
}

// Lifetime says that a register matters while an instruction that lies between Start and End runs.
type Lifetime struct {
	Start, End int32
	Register   int32
	IsVariable bool // it holds a local variable, not a temporary
}

// Covers reports whether the register matters to the instruction that has a word at a position.
func (l Lifetime) Covers(position int32) bool { return l.Start <= position && position < l.End }

// VariablesAt returns how many local variables are alive at a position in the code.
func (p *Prototype) VariablesAt(position int32) (count int32) {
	for _, life := range p.Lifetimes {
		if life.IsVariable && life.Covers(position) {
			count++
		}
	}
	return count
}

// NameAt returns the name of an operand of the instruction that ends at end.
func (p *Prototype) NameAt(end int32, operand int) ir.Name {
	i := sort.Search(len(p.Notes), func(i int) bool { return p.Notes[i].End >= end })
	if i == len(p.Notes) || p.Notes[i].End != end || operand >= len(p.Notes[i].Names) {
		return ir.Name{}
	}
	return p.Notes[i].Names[operand]
}

// Opcode is the first byte of an instruction.
type Opcode uint8

// NoOpcode is a byte that starts no instruction.
const NoOpcode Opcode = 255

// Format returns the opcode's name and operands.
func (op Opcode) Format() *Format { return &formats[op] }

// Word is the first word of an instruction, or one of its large operands.
type Word struct {
	_       [0]int32 // aligns it as a number
	Op      Opcode
	A, B, C uint8
}

// Number returns the word as a large operand.
func (w *Word) Number() int32 { return *(*int32)(unsafe.Pointer(w)) }

func (w *Word) setNumber(n int) { *(*int32)(unsafe.Pointer(w)) = int32(n) }

// Format describes the instructions of one opcode.
type Format struct {
	Name     string
	Operands []Role
	Flags    Flag
}

// Role is what an operand means.
type Role uint8

// Roles up to Wanted take one of the bytes A, B and C; the others take a word.
const (
	Source    Role = iota // a register that is read
	Target                // a register that is written, after all reads
	Update                // a register that is read and written
	Constant              // an index into Constants
	Immediate             // an integer from 0 to 255
	Upvalue               // an index into Upvalues
	Count                 // the length of the List, or how many registers of the Window are read
	Wanted                // how many results are written to the Window, or AllResults

	FarSource
	FarTarget
	WideConstant
	WideWanted
	Field  // an index into Fields
	Index  // a number whose meaning depends on the opcode
	Window // the first of some consecutive registers; the instruction may overwrite all from there on
	Offset // the distance in words from the end of the instruction to where it jumps
	List   // Count words, each a register, or the complement of a constant's index (in Closure: an upvalue's)
)

// AllResults as a number of wanted results asks for a pack.
const AllResults = 255

// Flag is a property of an opcode.
type Flag uint8

// The flags.
const (
	Copies  Flag = 1 << iota // the target receives the other operand unchanged
	Ends                     // control never reaches the next instruction
	Spreads                  // a pack follows the values in the window
)

const maxOperands = 5

// An instruction is the decoded form of some words of code.
type instruction struct {
	op       Opcode
	operands [maxOperands]int // parallel to the format's; nothing for a List
	list     []Word
	end      int
}

func decode(code []Word, start int) instruction {
	first := code[start]
	in := instruction{op: first.Op, end: start + 1}
	bytes, count := [...]uint8{first.A, first.B, first.C}, 0
	for i, role := range first.Op.Format().Operands {
		switch {
		case role <= Wanted:
			in.operands[i] = int(bytes[i])
		case role == List:
			in.list = code[in.end : in.end+count]
			in.end += count
		default:
			in.operands[i] = int(code[in.end].Number())
			in.end++
		}
		if role == Count {
			count = in.operands[i]
		}
	}
	return in
}
