package bytecode

import "slices"

// An allocator is a linear scan. A value takes the lowest free register. A window is
// placed as a whole, when its first value is born, above every register in use:
// whatever lives across a call is older than its window.
type allocator struct {
	*plan
	nests  []nest // by window; only those of outermost windows are used
	ends   []moment
	births []birth
	file   registerFile
}

// A nest is a window with all that lies in it.
type nest struct {
	start moment
	size  int32
	ends  int32 // where the last moments of its registers start in the allocator's ends
}

// A birth is a moment, whether a window is born or a value, and which. Births
// sort in the order of placing: of two that are born together, the window goes on top.
type birth uint64

const windowBirth = 1 << 31

func birthOf(at moment, id int, kind birth) birth { return birth(at)<<32 | kind | birth(id) }

// run gives every value and window a register, and sets the frame's size.
func (a *allocator) run(p *plan) {
	*a = allocator{plan: p, nests: zeroed(a.nests, len(p.windows)), ends: a.ends, births: slices.Grow(a.births[:0], len(p.values)), file: a.file[:0]}
	p.findLifetimes()
	for register, param := range p.params {
		p.values[param].register = int32(register)
		a.file.book(int32(register), p.values[param].end)
	}
	for i := 0; p.crowded && i < scratchRegisters; i++ {
		a.file.book(int32(len(p.params)+i), writeMoment(len(p.steps)))
	}
	a.measureNests()
	a.findBirths()
	for _, born := range a.births {
		a.place(born)
	}
	for i := range p.windows {
		root, offset := p.root(int32(i))
		p.windows[i].register = p.windows[root].register + offset
	}
	for i := range p.values {
		if v := &p.values[i]; v.window != noWindow {
			v.register = p.windows[v.window].register + v.offset
		}
	}
	p.prototype.FrameSize = len(a.file)
}

// root returns the outermost window that a window lies in, and its offset there.
func (p *plan) root(window int32) (root, offset int32) {
	for ; p.windows[window].outer != noWindow; window = p.windows[window].outer {
		offset += p.windows[window].offset
	}
	return window, offset
}

func (a *allocator) measureNests() {
	for i, w := range a.windows {
		root, offset := a.root(int32(i))
		a.nests[i].start, a.nests[root].size = w.used, max(a.nests[root].size, offset+w.size)
	}
	var total int32
	for i := range a.nests {
		a.nests[i].ends, total = total, total+a.nests[i].size
	}
	a.ends = zeroed(a.ends, int(total))
}

// occupy records that a register of a window is in use between two moments.
func (a *allocator) occupy(window, slot int32, start, end moment) {
	root, offset := a.root(window)
	nest := &a.nests[root]
	last := &a.ends[nest.ends+offset+slot]
	nest.start, *last = min(nest.start, start), max(*last, end)
}

func (a *allocator) findBirths() {
	for i, w := range a.windows {
		for slot := range w.size {
			a.occupy(int32(i), slot, w.used, w.used)
		}
	}
	for id := range a.values {
		switch v := &a.values[id]; {
		case v.start <= 0: // unborn, or a parameter
		case v.window == noWindow:
			a.births = append(a.births, birthOf(v.start, id, 0))
		default:
			a.occupy(v.window, v.offset, v.start, v.end)
		}
	}
	for i, w := range a.windows {
		if w.outer == noWindow {
			a.births = append(a.births, birthOf(a.nests[i].start, i, windowBirth))
		}
	}
	slices.Sort(a.births)
}

func (a *allocator) place(born birth) {
	at, id := moment(born>>32), born&(windowBirth-1)
	if born&windowBirth == 0 {
		v := &a.values[id]
		v.register = a.file.lowestFree(at)
		a.file.book(v.register, v.end)
		return
	}
	w, nest := &a.windows[id], a.nests[id]
	w.register = a.file.aboveAll(at)
	for offset, end := range a.ends[nest.ends:][:nest.size] {
		a.file.book(w.register+int32(offset), end)
	}
}

// registerFile holds the last moment at which each register is in use.
type registerFile []moment

func (f *registerFile) book(register int32, end moment) {
	for int(register) >= len(*f) {
		*f = append(*f, 0)
	}
	(*f)[register] = max((*f)[register], end)
}

func (f *registerFile) lowestFree(at moment) int32 {
	for register, end := range *f {
		if end < at {
			return int32(register)
		}
	}
	return int32(len(*f))
}

func (f *registerFile) aboveAll(at moment) int32 {
	register := len(*f)
	for register > 0 && (*f)[register-1] < at {
		register--
	}
	return int32(register)
}
