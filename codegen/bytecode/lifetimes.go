package bytecode

import (
	"cmp"
	"slices"
)

// A value lives from its first mention to its last, and to the end of any loop that it
// enters. That is enough because the steps are in source order and Lua cannot jump into a scope.

// A moment is 0 at a function's entry. Step i reads at 2i+1 and writes at 2i+2.
type moment int32

const unborn moment = -1

func readMoment(step int) moment  { return moment(2*step + 1) }
func writeMoment(step int) moment { return moment(2*step + 2) }

func (v *value) mention(at moment) {
	if v.start == unborn {
		v.start = at
	}
	v.end = max(v.end, at)
}

// A backEdge is a jump to an earlier moment.
type backEdge struct{ from, to moment }

// findLifetimes sets the start and end of each value, and when each window is used.
func (p *plan) findLifetimes() {
	for _, param := range p.params {
		p.values[param].mention(0)
	}
	var loops []backEdge
	for i := range p.steps {
		if label, jumps := p.mentionOperands(i); jumps && p.labels[label] <= i {
			loops = append(loops, backEdge{from: writeMoment(i), to: readMoment(p.labels[label])})
		}
	}
	slices.SortFunc(loops, func(a, b backEdge) int { return cmp.Compare(a.to, b.to) })
	for i := 0; i < len(p.values) && len(loops) > 0; i++ {
		v := &p.values[i]
		first, _ := slices.BinarySearchFunc(loops, v.start+1, func(loop backEdge, at moment) int { return cmp.Compare(loop.to, at) })
		for ; v.start != unborn && first < len(loops) && loops[first].to <= v.end; first++ {
			v.end = max(v.end, loops[first].from)
		}
	}
}

func (p *plan) mentionOperands(i int) (label int32, jumps bool) {
	step := &p.steps[i]
	for _, id := range p.items(step.reads) {
		if id >= 0 {
			p.values[id].mention(readMoment(i))
		}
	}
	for _, id := range p.items(step.writes) {
		p.values[id].mention(writeMoment(i))
	}
	if step.op == opKeep {
		return 0, false
	}
	for n, role := range step.op.Format().Operands {
		switch operand := step.operands[n]; role {
		case Source:
			p.values[operand].mention(readMoment(i))
		case Target, Update:
			p.values[operand].mention(writeMoment(i))
		case Window:
			p.windows[operand].used = readMoment(i)
		case Offset:
			label, jumps = operand, true
		default:
		}
	}
	return label, jumps
}
