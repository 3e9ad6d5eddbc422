package bytecode

import "unsafe"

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

func (w *Word) setNumber(n int32) { *(*int32)(unsafe.Pointer(w)) = n }

// Format describes the instructions of one opcode.
type Format struct {
	Name     string
	Operands []Role
	Flags    Flag
	Room     int // how many registers of the Window it needs, whatever it reads and writes
}

// scalars counts the operands, but for a list, which comes last.
func (f *Format) scalars() int {
	if last := len(f.Operands) - 1; last >= 0 && f.Operands[last] >= List {
		return last
	}
	return len(f.Operands)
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
	Field    // an index into Fields
	Layout   // an index into Layouts
	Data     // an index into Data
	Child    // an index into Children
	FirstKey // the integer key of the first of some items
	Window   // the first of some consecutive registers; the instruction may overwrite all from there on
	Offset   // the distance in words from the end of the instruction to where it jumps
	List     // Count words, each a register, or the complement of a constant's index
	Cells    // Count words, each a register, or the complement of an upvalue's index
)

// AllResults as a number of wanted results asks for a pack.
const AllResults = 255

// Flag is a property of an opcode.
type Flag uint8

// The flags.
const (
	Ends    Flag = 1 << iota // control never reaches the next instruction
	Spreads                  // a pack follows the values in the window
)

const maxOperands = 5

// An instruction is the decoded form of some words of code.
type instruction struct {
	op       Opcode
	operands [maxOperands]int // parallel to the format's; nothing for a List
	list     []Word
	listed   Role // what a complement in the list stands for
	end      int

	jumps  bool
	target int

	hasWindow             bool
	window, reads, writes int // a pack counts as one register
}

// decode reads the instruction that starts at a word.
func (in *instruction) decode(code []Word, start int) {
	first := code[start]
	format := first.Op.Format()
	*in = instruction{op: first.Op, end: start + 1}
	bytes := [maxOperands]uint8{first.A, first.B, first.C}
	for i, role := range format.Operands {
		operand := int(bytes[i])
		if role > Wanted && role < List {
			operand = int(code[in.end].Number())
			in.end++
		}
		switch in.operands[i] = operand; role {
		case Count:
			in.reads = operand
		case Wanted, WideWanted:
			if in.writes = operand; role == Wanted && operand == AllResults {
				in.writes = 1
			}
		case Window:
			in.hasWindow, in.window = true, operand
		case Offset:
			in.jumps, in.target = true, in.end+operand
		case List, Cells:
			in.list, in.end, in.reads = code[in.end:in.end+in.reads], in.end+in.reads, 0
			if in.listed = Constant; role == Cells {
				in.listed = Upvalue
			}
		default:
		}
	}
	if format.Flags&Spreads != 0 {
		in.reads++
	}
}
