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
