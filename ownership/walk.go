package ownership

import (
	"slices"

	"github.com/neap-lua/neap/lower/guess"
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
)

// walker places the counts within one block at a time, by four rules:
//
//	move     an argument that is consumed takes the function's own count if this is its last use
//	share    any other such argument is retained first
//	secure   a loan that is still needed is retained just before what would end it
//	drop     a count is released right after the value's last use
//
// The first, second and last are Perceus's consume, dup and drop.
type walker struct {
	references
	liveIn   [][]*ir.Value
	rewrites bool // otherwise it only works out the holds

	holds   []hold      // by value
	lastUse []int       // by value: the index of an instruction, or past them all
	live    []*ir.Value // what is counted or lent, and still to be used
	at      *ir.Instr
	output  []*ir.Instr
}

func newWalker(f *ir.Function) walker {
	r := references{f, f.Definitions()}
	liveIn := f.LiveIn(r.track)
	liveIn[0] = slices.DeleteFunc(f.Inputs(), func(input *ir.Value) bool { return r.track(input) == nil })
	return walker{references: r, liveIn: liveIn, holds: make([]hold, f.NumValues), lastUse: make([]int, f.NumValues)}
}

// walk goes through a block, given how its live values and then its parameters are held.
func (w *walker) walk(block *ir.Block, entry []hold) {
	w.findLastUses(block)
	w.live, w.output, w.at = w.live[:0], nil, block.Instrs[0]
	for i, value := range slices.Concat(w.liveIn[block.ID], block.Params) {
		w.define(value, entry[i])
	}
	w.drop(-1)
	for index, in := range block.Instrs {
		w.at = in
		w.moveOrShare(in, index)
		w.prepareForEffect(block, index)
		if in.Op == ir.OpReturn {
			w.drop(index)
		}
		if in.Op != ir.OpKeep && w.rewrites {
			w.output = append(w.output, in)
		}
		if !in.Op.IsTerminator() {
			w.defineResults(in)
			w.drop(index)
		}
	}
}

func (w *walker) findLastUses(block *ir.Block) {
	note := func(values []*ir.Value, index int) {
		for _, value := range values {
			if root := w.track(value); root != nil {
				w.lastUse[root.ID] = index
			}
		}
	}
	note(w.liveIn[block.ID], -1)
	note(block.Params, -1)
	for index, in := range block.Instrs {
		note(in.Results, index)
		note(in.Args, index)
	}
	if in := attempt(block); in != nil {
		note(in.Args, len(block.Instrs))
	}
	for _, edge := range block.Succs {
		note(edge.Args, len(block.Instrs))
		note(w.liveIn[edge.To.ID], len(block.Instrs))
	}
}

func (w *walker) define(value *ir.Value, held hold) {
	if w.holds[value.ID] = held; held != stable {
		w.live = append(w.live, value)
	}
}

func (w *walker) defineResults(in *ir.Instr) {
	weakest := stable
	for _, arg := range in.Args {
		weakest = max(weakest, w.holdOf(arg))
	}
	for i, result := range in.Results {
		if in.Op != ir.OpNarrow && w.track(result) != nil {
			w.define(result, w.gives(in, i, weakest))
		}
	}
}

func (w *walker) moveOrShare(in *ir.Instr, index int) {
	for i, arg := range in.Args {
		if !Consumes(in, i) || w.root(arg) == nil {
			continue
		}
		if root := w.track(arg); w.holdOf(arg) == owned && w.lastUse[root.ID] == index && !w.isLentTo(in, root) {
			w.holds[root.ID] = stable // so a second mention is retained
		} else {
			w.emit(ir.OpRetain, arg)
		}
	}
}

// prepareForEffect secures the loans that an instruction would end, and tells it what an error must release.
func (w *walker) prepareForEffect(block *ir.Block, index int) {
	in := block.Instrs[index]
	effect := primitive.EffectOf(in)
	switch {
	case in == attempt(block):
		success := block.Succs[0]
		w.secure(anchored, func(root *ir.Value) bool { return w.isLiveIn(root, success.To) || w.mentions(success.Args, root) > 0 })
	case effect >= primitive.Writes:
		w.secure(anchored, func(root *ir.Value) bool {
			return w.lastUse[root.ID] > index || effect == primitive.RunsLua && w.isLentTo(in, root)
		})
	}
	if effect != primitive.RunsLua || !w.rewrites {
		return
	}
	if in.Owned = w.counted(); in.Op == ir.OpCall && mayOutlastArguments(in) {
		in.Spent = slices.DeleteFunc(w.counted(), func(root *ir.Value) bool {
			return w.lastUse[root.ID] != index || w.mentions(in.Args, root) != 1 || w.track(in.Args[0]) == root || !mayHeadList(root)
		})
	}
}

var protectedCalls = []string{guess.Symbol("base.pcall"), guess.Symbol("base.xpcall")}

// mayOutlastArguments reports whether a callee is likely to run on after it has lost its arguments.
func mayOutlastArguments(call *ir.Instr) bool {
	if call.Callee != nil {
		return call.Callee.ReturnsPack
	}
	callee := call.Args[0].Const
	return callee == nil || callee.Kind != ir.ConstBuiltin || slices.Contains(protectedCalls, callee.Text)
}

// secure takes a count of each needed value that is lent no more firmly than from.
func (w *walker) secure(from hold, isNeeded func(*ir.Value) bool) {
	for _, root := range w.live {
		if held := w.holds[root.ID]; held >= from && held != owned && isNeeded(root) {
			w.emit(ir.OpRetain, root)
			w.holds[root.ID] = owned
		}
	}
}

// drop releases what nothing after an instruction uses.
func (w *walker) drop(index int) {
	isNeeded := func(root *ir.Value) bool { return w.lastUse[root.ID] > index }
	for _, root := range w.live {
		if w.holds[root.ID] == owned && !isNeeded(root) {
			w.secure(dependent, isNeeded)
			w.emit(ir.OpRelease, root)
		}
	}
	w.live = slices.DeleteFunc(w.live, func(root *ir.Value) bool { return !isNeeded(root) })
}

func (w *walker) emit(op ir.Op, value *ir.Value) {
	if w.rewrites {
		count := w.at.Derive(op, nil, value)
		if op == ir.OpRelease && slices.Contains(w.at.Spent, value) {
			count.Spent = count.Args
		}
		w.output = append(w.output, count)
	}
}

func (w *walker) holdOf(operand *ir.Value) hold {
	if root := w.track(operand); root != nil {
		return w.holds[root.ID]
	}
	return stable
}

// counted returns a new list of the values that the function owns at this point.
func (w *walker) counted() []*ir.Value {
	return slices.DeleteFunc(slices.Clone(w.live), func(root *ir.Value) bool { return w.holds[root.ID] != owned })
}

func (w *walker) isLiveIn(root *ir.Value, block *ir.Block) bool {
	return ir.FindLive(w.liveIn[block.ID], root.ID) != nil
}

func (w *walker) isLentTo(in *ir.Instr, root *ir.Value) bool {
	for i, arg := range in.Args {
		if w.track(arg) == root && !Consumes(in, i) {
			return true
		}
	}
	return false
}

// mentions counts the operands that use a value's reference.
func (w *walker) mentions(operands []*ir.Value, root *ir.Value) int {
	count := 0
	for _, operand := range operands {
		if w.track(operand) == root {
			count++
		}
	}
	return count
}
