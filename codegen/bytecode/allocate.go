package bytecode

import (
	"cmp"
	"slices"
)

// Allocation is a linear scan. A value lives from its first mention to its last,
// and to the end of any loop that it enters; that is enough because the steps are
// in source order and Lua cannot jump into a scope. It takes the lowest free
// register. A window is placed as a whole, when its first value is born, above
// every register in use: whatever lives across a call is older than its window.

const unborn = -1

func readMoment(step int) int  { return 2*step + 1 }
func writeMoment(step int) int { return 2*step + 2 }

func (v *value) mention(moment int) {
	if v.start == unborn {
		v.start = moment
	}
	v.end = max(v.end, moment)
}

// A backEdge is a jump to an earlier moment.
type backEdge struct{ from, to int }

// findLifetimes sets the start and end of each value, and when each window is used.
func (p *plan) findLifetimes() {
	for i := range p.values {
		p.values[i].start = unborn
	}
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
	for i := range p.values {
		v := &p.values[i]
		first, _ := slices.BinarySearchFunc(loops, v.start+1, func(loop backEdge, moment int) int { return cmp.Compare(loop.to, moment) })
		for ; v.start != unborn && first < len(loops) && loops[first].to <= v.end; first++ {
			v.end = max(v.end, loops[first].from)
		}
	}
}

func (p *plan) mentionOperands(i int) (label int, jumps bool) {
	step := &p.steps[i]
	for _, ids := range [][]int{step.list, step.reads} {
		for _, id := range ids {
			if id >= 0 {
				p.values[id].mention(readMoment(i))
			}
		}
	}
	for _, id := range step.writes {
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

// A group is a value, or a window with all that lies in it.
type group struct {
	start  int
	value  int // if it is no window
	window int
	ends   registerFile // the last moment of each of a window's registers
}

// root returns the outermost window that a window lies in, and its offset there.
func (p *plan) root(window int) (root, offset int) {
	for ; p.windows[window].outer != noWindow; window = p.windows[window].outer {
		offset += p.windows[window].offset
	}
	return window, offset
}

// findGroups returns what has to be placed, in order of birth.
func (p *plan) findGroups() []group {
	groups := zeroed(slices.Grow(p.groups[:0], len(p.windows)+len(p.values)), len(p.windows))
	for i, w := range p.windows {
		groups[i].start, groups[i].window = w.used, i
	}
	for i, w := range p.windows {
		root, offset := p.root(i)
		groups[root].start = min(groups[root].start, w.used)
		for slot := w.size - 1; slot >= 0; slot-- {
			groups[root].ends.book(offset+slot, w.used)
		}
	}
	for id, v := range p.values {
		switch {
		case v.start <= 0: // unborn, or a parameter
		case v.window == noWindow:
			groups = append(groups, group{start: v.start, value: id, window: noWindow})
		default:
			root, offset := p.root(v.window)
			groups[root].start = min(groups[root].start, v.start)
			groups[root].ends.book(offset+v.offset, v.end)
		}
	}
	// Of two that are born together, the window goes on top.
	slices.SortFunc(groups, func(a, b group) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.window, b.window), cmp.Compare(a.value, b.value))
	})
	return groups
}

// registerFile holds the last moment at which each register is in use.
type registerFile []int

func (f *registerFile) book(register, end int) {
	if missing := register + 1 - len(*f); missing > 0 {
		*f = append(*f, make([]int, missing)...)
	}
	(*f)[register] = max((*f)[register], end)
}

func (f *registerFile) lowestFree(moment int) int {
	register := 0
	for register < len(*f) && (*f)[register] >= moment {
		register++
	}
	return register
}

func (f *registerFile) aboveAll(moment int) int {
	register := len(*f)
	for register > 0 && (*f)[register-1] < moment {
		register--
	}
	return register
}

// allocate gives every value and window a register, and sets the frame's size.
func (p *plan) allocate() {
	p.findLifetimes()
	var file registerFile
	for register, param := range p.params {
		p.values[param].register = register
		file.book(register, p.values[param].end)
	}
	for i := 0; p.crowded && i < scratchRegisters; i++ {
		file.book(len(p.params)+i, writeMoment(len(p.steps)))
	}
	p.groups = p.findGroups()
	for _, g := range p.groups {
		if g.window == noWindow {
			v := &p.values[g.value]
			v.register = file.lowestFree(g.start)
			file.book(v.register, v.end)
			continue
		}
		p.windows[g.window].register = file.aboveAll(g.start)
		for offset, end := range g.ends {
			file.book(p.windows[g.window].register+offset, end)
		}
	}
	for i := range p.windows {
		root, offset := p.root(i)
		p.windows[i].register = p.windows[root].register + offset
	}
	for i, v := range p.values {
		if v.window != noWindow {
			p.values[i].register = p.windows[v.window].register + v.offset
		}
	}
	p.prototype.FrameSize = len(file)
}
