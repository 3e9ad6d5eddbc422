package speculate

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
)

// innerLoop is a loop of the fast copy that holds no other, and is entered only at its header.
type innerLoop struct {
	header         *ir.Block
	blocks         []*ir.Block // in order
	latches        []ir.Incoming
	isInEveryRound map[*ir.Block]bool
	definitions    ir.Definitions
	isInside       map[*ir.Value]bool
	stores         []*ir.Instr // the instructions without a result, which include those that assign variables
	step           *ir.Instr   // the OpForStep of an integer loop, or nil
}

// findInnerLoop returns the loop that a block heads, or nil.
func findInnerLoop(f *ir.Function, header *ir.Block, incoming [][]ir.Incoming, definitions ir.Definitions) *innerLoop {
	l := &innerLoop{header: header, blocks: []*ir.Block{header}, definitions: definitions}
	for _, pred := range incoming[header.ID] {
		if pred.From.ID >= header.ID && f.IsHot(pred.From) {
			l.latches = append(l.latches, pred)
		}
	}
	if len(l.latches) == 0 || !f.IsHot(header) || slices.ContainsFunc(l.latches, func(latch ir.Incoming) bool { return len(latch.From.Succs) > 1 }) {
		return nil
	}
	add := func(preds []ir.Incoming) {
		for _, pred := range preds {
			if !slices.Contains(l.blocks, pred.From) {
				l.blocks = append(l.blocks, pred.From)
			}
		}
	}
	add(l.latches)
	for i := 1; i < len(l.blocks); i++ {
		block := l.blocks[i]
		if block.ID < header.ID || !f.IsHot(block) || i > maxTightLoop ||
			slices.ContainsFunc(incoming[block.ID], func(pred ir.Incoming) bool { return pred.From.ID >= block.ID }) {
			return nil
		}
		add(incoming[block.ID])
	}
	slices.SortFunc(l.blocks, func(a, b *ir.Block) int { return a.ID - b.ID })
	l.survey()
	return l
}

func (l *innerLoop) survey() {
	l.isInside, l.isInEveryRound = map[*ir.Value]bool{}, map[*ir.Block]bool{}
	var steps []*ir.Instr
	skippedUntil := 0 // some earlier edge leads to the block with this ID
	for _, block := range l.blocks {
		l.isInEveryRound[block] = block.ID >= skippedUntil
		for _, edge := range block.Succs {
			if edge.To == l.header {
				skippedUntil = l.blocks[len(l.blocks)-1].ID + 1
			} else if slices.Contains(l.blocks, edge.To) {
				skippedUntil = max(skippedUntil, edge.To.ID)
			}
		}
		for _, param := range block.Params {
			l.isInside[param] = true
		}
		for _, in := range block.Instrs {
			for _, result := range in.Results {
				l.isInside[result] = true
			}
			if len(in.Results) == 0 {
				l.stores = append(l.stores, in)
			} else if in.Op == ir.OpForStep && l.isInEveryRound[block] {
				steps = append(steps, in)
			}
		}
	}
	for _, step := range steps {
		isInt := !slices.ContainsFunc(step.Args, func(arg *ir.Value) bool { return arg.Type != ir.TypeInt })
		if isInt && l.next(step.Args[0]) == step.Results[1] && l.isInvariant(step.Args[1]) && l.isInvariant(step.Args[2]) {
			l.step = step
		}
	}
}

// next returns what a parameter of the header is in the next round, or nil if that depends on the way there.
func (l *innerLoop) next(param *ir.Value) *ir.Value {
	at := slices.Index(l.header.Params, param)
	if at < 0 {
		return nil
	}
	next := l.latches[0].Edge.Args[at]
	if slices.ContainsFunc(l.latches, func(latch ir.Incoming) bool { return latch.Edge.Args[at] != next }) {
		return nil
	}
	return next
}

// slope says by how much a value changes when the loop's index grows by 1: -1, 0 or 1. It reports
// false for any other value, and for one that cannot be computed at the top of the loop.
func (l *innerLoop) slope(value *ir.Value) (int, bool) {
	const deepest = 6
	return l.slopeWithin(value, deepest)
}

func (l *innerLoop) slopeWithin(value *ir.Value, depth int) (int, bool) {
	if !l.isInside[value] {
		return 0, true
	}
	in := l.definitions[value.ID]
	if in == nil {
		next := l.next(value)
		if l.step != nil && next == l.step.Results[1] {
			return 1, true
		}
		return 0, next != nil && l.definitions.Root(next) == value
	}
	if in.Op == ir.OpNarrow && slices.Contains(l.header.Instrs, in) { // so no test in the loop comes before it
		return l.slopeWithin(in.Args[0], depth)
	}
	if e, isReusable := expressionOf(in); depth == 0 || !isReusable || in.Op == ir.OpGet || in.Op == ir.OpMethod ||
		slices.ContainsFunc(l.stores, func(store *ir.Instr) bool { return mayAssign(store, e) }) {
		return 0, false
	}
	total := 0
	for i, arg := range in.Args {
		slope, isKnown := l.slopeWithin(arg, depth-1)
		if !isKnown || in.Op.IsArithmetic() && arg.Type != ir.TypeInt || slope != 0 && in.Op == ir.OpMul {
			return 0, false
		}
		if in.Op == ir.OpSub && i == 1 {
			slope = -slope
		}
		total += slope
	}
	return total, total >= -1 && total <= 1
}

func (l *innerLoop) isInvariant(value *ir.Value) bool {
	slope, isKnown := l.slope(value)
	return isKnown && slope == 0
}

// slopeOfKey returns the slope of the key with which an instruction indexes the same list in each round, or 0.
func (l *innerLoop) slopeOfKey(in *ir.Instr) int {
	if tightForms[in.Primitive] == "" || !l.isInvariant(in.Args[0]) {
		return 0
	}
	if slope, isKnown := l.slope(in.Args[1]); isKnown {
		return slope
	}
	return 0
}
