package bytecode

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// The verifier decodes the finished words, and knows nothing of how registers were
// chosen. It follows every path with a map from registers to contents. A write
// that defines a value makes older copies of that value stale; a call spoils its
// window and all above; where paths meet, only what they agree on is kept. Each
// read then has to find the content that its claim names.
//
// It also proves each operand to be in range, so the VM's loop checks none.

// unknown is the content of a register that nothing may read.
const unknown content = math.MinInt32

func (c content) String() string {
	switch {
	case c == unknown:
		return "nothing"
	case c < 0:
		return fmt.Sprintf("constant %d", ^int32(c))
	}
	return fmt.Sprintf("%%%d", int32(c))
}

type wordFacts struct {
	isStart, isTarget, reached bool
	registers                  uint32 // where its part of known starts
}

type verifier struct {
	*Prototype
	*claims
	words   []wordFacts
	known   []content // what the registers hold at each jump target
	pending []int

	// The instruction at hand:
	registers       []content
	toRead, toWrite []content // what is left of its claim
	lastRead        content
}

func (v *verifier) run(prototype *Prototype, c *claims) error {
	*v = verifier{
		Prototype: prototype, claims: c, words: zeroed(v.words, len(prototype.Code)),
		known: v.known[:0], pending: v.pending[:0], registers: v.registers[:0],
	}
	if err := v.findTargets(); err != nil {
		return err
	}
	for range v.FrameSize {
		v.registers = append(v.registers, unknown)
	}
	copy(v.registers, c.params)
	v.arrive(0)
	for len(v.pending) > 0 {
		// Taking the earliest first visits most code once.
		first := slices.Index(v.pending, slices.Min(v.pending))
		start := v.pending[first]
		v.pending = slices.Delete(v.pending, first, first+1)
		if err := v.follow(start); err != nil {
			return err
		}
	}
	return nil
}

func (v *verifier) findTargets() error {
	end := len(v.Code) - 1
	var in instruction
	for start := 0; start < end; {
		if in.decode(v.Code, start); in.jumps {
			if in.target < 0 || in.target >= end {
				return fmt.Errorf("word %d jumps out of the code", start)
			}
			v.words[in.target].isTarget = true
		}
		v.words[start].isStart, start = true, in.end
	}
	for word, facts := range v.words {
		if facts.isTarget && !facts.isStart {
			return fmt.Errorf("a jump leads to word %d, inside an instruction", word)
		}
	}
	return nil
}

// arrive merges the registers into what is known at an address.
func (v *verifier) arrive(address int) {
	facts := &v.words[address]
	changed := !facts.reached
	if changed {
		facts.reached, facts.registers = true, uint32(len(v.known))
		v.known = append(v.known, v.registers...)
	}
	known := v.known[facts.registers:][:v.FrameSize]
	for i, held := range known {
		if held != v.registers[i] && held != unknown {
			known[i], changed = unknown, true
		}
	}
	if changed && !slices.Contains(v.pending, address) {
		v.pending = append(v.pending, address)
	}
}

func (v *verifier) follow(start int) error {
	copy(v.registers, v.known[v.words[start].registers:])
	var in instruction
	for start < len(v.Code)-1 {
		in.decode(v.Code, start)
		claim := v.at[start]
		v.toRead, v.toWrite = v.pool[claim.first:claim.middle], v.pool[claim.middle:claim.end]
		if err := v.execute(&in); err != nil {
			return fmt.Errorf("word %d (%s, line %d): %w", start, in.op.Format().Name, v.Lines[start], err)
		}
		if in.jumps {
			v.arrive(in.target)
		}
		if start = in.end; in.op.Format().Flags&Ends != 0 {
			return nil
		}
		if v.words[start].isTarget {
			v.arrive(start)
			return nil
		}
	}
	return errors.New("control runs past the end of the code")
}

func (v *verifier) execute(in *instruction) error {
	if err := v.reads(in); err != nil {
		return err
	}
	if in.window+in.op.Format().Room > v.FrameSize {
		return errors.New("its window does not fit the frame")
	}
	for register := in.window; in.hasWindow && register < v.FrameSize; register++ {
		v.registers[register] = unknown
	}
	for i, role := range in.op.Format().Operands {
		if role == Target || role == Update || role == FarTarget {
			if err := v.write(in.operands[i]); err != nil {
				return err
			}
		}
	}
	for i := range in.writes {
		if err := v.write(in.window + i); err != nil {
			return err
		}
	}
	if len(v.toRead)+len(v.toWrite) > 0 {
		return errors.New("it has fewer operands than the IR")
	}
	return nil
}

func (v *verifier) reads(in *instruction) (err error) {
	for i, role := range in.op.Format().Operands {
		switch operand := in.operands[i]; role {
		case Source, Update, FarSource:
			err = v.readRegister(operand)
		case Constant, WideConstant:
			err = v.readIndex(Constant, operand)
		case Upvalue, Field, Layout, Data, Child:
			err = inRange(operand, v.countOf(role))
		default:
		}
		if err != nil {
			return err
		}
	}
	for i := 0; i < in.reads && err == nil; i++ {
		err = v.readRegister(in.window + i)
	}
	for i := 0; i < len(in.list) && err == nil; i++ {
		if item := int(in.list[i].Number()); item >= 0 {
			err = v.readRegister(item)
		} else {
			err = v.readIndex(in.listed, ^item)
		}
	}
	return err
}

// countOf returns the length of the list that an operand is an index into.
func (p *Prototype) countOf(role Role) int {
	switch role {
	case Upvalue:
		return len(p.Upvalues)
	case Field:
		return len(p.Fields)
	case Layout:
		return len(p.Layouts)
	case Data:
		return len(p.Data)
	case Child:
		return len(p.Children)
	default:
		return len(p.Constants)
	}
}

func inRange(operand, limit int) error {
	if operand < 0 || operand >= limit {
		return fmt.Errorf("operand %d is not below %d", operand, limit)
	}
	return nil
}

func (v *verifier) readIndex(role Role, index int) error {
	if err := inRange(index, v.countOf(role)); err != nil {
		return err
	}
	return v.read(content(^index), -1)
}

func (v *verifier) readRegister(register int) error {
	if err := inRange(register, v.FrameSize); err != nil {
		return err
	}
	return v.read(v.registers[register], register)
}

func (v *verifier) read(found content, register int) error {
	switch {
	case len(v.toRead) == 0:
		return errors.New("it reads more than the IR")
	case found == v.toRead[0]:
		v.lastRead, v.toRead = found, v.toRead[1:]
		return nil
	case register < 0:
		return fmt.Errorf("it names %s, not %s", found, v.toRead[0])
	}
	return fmt.Errorf("r%d holds %s, not %s", register, found, v.toRead[0])
}

func (v *verifier) write(register int) error {
	if len(v.toWrite) == 0 {
		return errors.New("it writes more than the IR")
	}
	if err := inRange(register, v.FrameSize); err != nil {
		return err
	}
	defined := v.toWrite[0]
	if v.toWrite = v.toWrite[1:]; defined == copied {
		v.registers[register] = v.lastRead
		return nil
	}
	for i, held := range v.registers {
		if held == defined {
			v.registers[i] = unknown
		}
	}
	v.registers[register] = defined
	return nil
}
