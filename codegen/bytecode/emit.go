package bytecode

import (
	"errors"
	"math"
	"slices"
)

// A claim says what the IR means one instruction to read and write, in the order of its operands.
// Its reads are the pool's contents from first to middle, and its writes go on to end.
type claim struct{ first, middle, end int32 }

// copied stands in a claim for a write that defines nothing, and passes on what the instruction read.
const copied content = math.MaxInt32

// claims is all that the verifier is told besides the code.
type claims struct {
	params []content
	at     []claim // by the word at which an instruction starts
	pool   []content
}

var errTooManyRegisters = errors.New("function or expression needs too many registers")

type emitter struct {
	*plan
	claims
	code      []Word
	lines     []int32
	notes     []Note
	lifetimes []Lifetime
	starts    []int32 // of each step, and then the end of the code
	jumps     []pendingJump
	line      int32
	err       error
}

type pendingJump struct{ end, label int32 }

// run writes the prototype's code, lines, notes and lifetimes.
func (e *emitter) run(p *plan) error {
	words := 2*len(p.steps) + 1 // a guess that is seldom short
	*e = emitter{
		plan: p, claims: claims{params: e.claims.params[:0], at: slices.Grow(e.at[:0], words), pool: slices.Grow(e.pool[:0], 2*words)},
		code: slices.Grow(e.code[:0], words), lines: slices.Grow(e.lines[:0], words),
		starts: slices.Grow(e.starts[:0], len(p.steps)+1), jumps: e.jumps[:0],
		notes: slices.Grow(e.notes[:0], len(p.steps)), lifetimes: slices.Grow(e.lifetimes[:0], len(p.values)),
	}
	for _, param := range p.params {
		e.claims.params = append(e.claims.params, p.values[param].meaning)
	}
	for i := range p.steps {
		e.starts = append(e.starts, int32(len(e.code)))
		if step := &p.steps[i]; step.op != opKeep {
			e.line = step.line
			e.emitStep(step)
		}
	}
	e.starts = append(e.starts, int32(len(e.code)))
	for _, jump := range e.jumps {
		e.code[jump.end-1].setNumber(e.starts[p.labels[jump.label]] - jump.end)
	}
	e.word(0)
	for _, v := range p.values {
		if v.start == unborn {
			continue
		}
		if start, end := e.starts[v.start/2], e.starts[(v.end+1)/2]; start < end {
			e.lifetimes = append(e.lifetimes, Lifetime{start, end, v.register, v.isVariable})
		}
	}
	p.prototype.Code, p.prototype.Lines = slices.Clone(e.code), slices.Clone(e.lines)
	p.prototype.Notes, p.prototype.Lifetimes = slices.Clone(e.notes), slices.Clone(e.lifetimes)
	return e.err
}

func (e *emitter) word(number int32) {
	var w Word
	w.setNumber(number)
	e.code = append(e.code, w)
	e.lines = append(e.lines, e.line)
	e.at = append(e.at, claim{})
}

// written returns what a claim says of a write to a value.
func (e *emitter) written(id int32) content {
	if meaning := e.values[id].meaning; meaning == content(id) {
		return meaning
	}
	return copied
}

// claimOf lists what a step's values stand for.
func (e *emitter) claimOf(step *step) claim {
	roles, first := step.op.Format().Operands, len(e.pool)
	for i, role := range roles {
		switch role {
		case Source, Update:
			e.pool = append(e.pool, e.values[step.operands[i]].meaning)
		case Constant, WideConstant:
			e.pool = append(e.pool, content(^step.operands[i]))
		default:
		}
	}
	for _, id := range e.items(step.reads) {
		if id < 0 {
			e.pool = append(e.pool, content(id))
		} else {
			e.pool = append(e.pool, e.values[id].meaning)
		}
	}
	middle := len(e.pool)
	for i, role := range roles {
		if role == Target || role == Update {
			e.pool = append(e.pool, e.written(step.operands[i]))
		}
	}
	for _, id := range e.items(step.writes) {
		e.pool = append(e.pool, e.written(id))
	}
	return claim{int32(first), int32(middle), int32(len(e.pool))}
}

func (e *emitter) emitStep(step *step) {
	operands, roles := step.operands, step.op.Format().Operands
	if step.op == OpMove {
		e.move(e.values[operands[0]].register, e.values[operands[1]].register, e.claimOf(step))
		return
	}
	for i, role := range roles {
		switch role {
		case Source, Target, Update:
			operands[i] = e.near(operands[i], i, role)
		case Window:
			operands[i] = e.windows[operands[i]].register
		default:
		}
	}
	e.encode(step.op, &operands, step.reads, e.claimOf(step))
	if step.named != nil && step.named.Names != nil {
		e.notes = append(e.notes, Note{int32(len(e.code)), step.named.Names})
	}
	for i, role := range roles {
		if role == Target && e.values[step.operands[i]].register >= nearRegisters {
			e.pass(e.values[step.operands[i]].register, operands[i], step.operands[i])
		}
	}
}

// near returns the register that an operand byte names: the value's own, or a scratch register.
func (e *emitter) near(id int32, position int, role Role) int32 {
	register := e.values[id].register
	if register < nearRegisters {
		return register
	}
	scratch := int32(len(e.plan.params) + position)
	switch role {
	case Source:
		e.pass(scratch, register, id)
	case Update:
		e.err = errTooManyRegisters
	default:
	}
	return scratch
}

// pass copies a value between a far register and a scratch register.
func (e *emitter) pass(to, from, id int32) {
	first := int32(len(e.pool))
	e.pool = append(e.pool, e.values[id].meaning, copied)
	e.move(to, from, claim{first, first + 1, first + 2})
}

func (e *emitter) move(to, from int32, c claim) {
	op := OpMove
	if max(to, from) >= nearRegisters {
		op = OpMoveFar
	}
	e.encode(op, &[maxOperands]int32{to, from}, span{}, c)
}

func (e *emitter) encode(op Opcode, operands *[maxOperands]int32, list span, c claim) {
	start := len(e.code)
	e.word(0)
	e.at[start] = c
	var bytes [3]uint8
	for i, role := range op.Format().Operands {
		switch operand := operands[i]; {
		case role <= Wanted:
			if bytes[i] = uint8(operand); operand > math.MaxUint8 {
				e.err = errTooManyRegisters
			}
		case role >= List:
			for _, item := range e.items(list) {
				if item >= 0 {
					item = e.values[item].register
				}
				e.word(item)
			}
		case role == Offset:
			e.word(0)
			e.jumps = append(e.jumps, pendingJump{int32(len(e.code)), operand})
		default:
			e.word(operand)
		}
	}
	e.code[start] = Word{Op: op, A: bytes[0], B: bytes[1], C: bytes[2]}
}
