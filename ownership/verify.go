package ownership

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
)

// ledger is what a function has at one point: its counts, and the loans that still hold.
type ledger struct {
	references
	counts map[*ir.Value]int
	loans  map[*ir.Value]hold
}

// Verify proves the two invariants of the package for a function that Place has seen.
func Verify(f *ir.Function) error {
	start := ledger{references{f, f.Definitions()}, map[*ir.Value]int{}, map[*ir.Value]hold{}}
	for _, input := range f.Inputs() {
		held := stable
		if input.Owned {
			held = owned
		}
		start.define(input, held)
	}
	liveIn, entries := f.LiveIn(start.track), make([]*ledger, len(f.Blocks))
	entries[0] = &start
	var fault error
	f.Settle(f.Blocks[:1], func(block *ir.Block, again func(*ir.Block)) {
		exits, err := entries[block.ID].clone().through(block)
		for i := 0; err == nil && i < len(exits); i++ {
			target := block.Succs[i].To
			exits[i].forgetAllBut(liveIn[target.ID], target.Params)
			var changed bool
			if changed, err = meet(&entries[target.ID], exits[i]); changed {
				again(target)
			}
		}
		if err != nil && fault == nil {
			fault = fmt.Errorf("ownership fault in %s of %s, b%d: %w", f.Title(), f.Chunk.Source, block.ID, err)
		}
	})
	return fault
}

func (l *ledger) clone() *ledger {
	return &ledger{l.references, maps.Clone(l.counts), maps.Clone(l.loans)}
}

func (l *ledger) forgetAllBut(live, params []*ir.Value) {
	kept := map[*ir.Value]hold{}
	for _, value := range slices.Concat(live, params) {
		if loan, holds := l.loans[value]; holds {
			kept[value] = loan
		}
	}
	l.loans = kept
}

func meet(entry **ledger, other *ledger) (changed bool, err error) {
	l := *entry
	if l == nil {
		*entry = other
		return true, nil
	}
	if !maps.Equal(l.counts, other.counts) {
		return false, fmt.Errorf("paths meet owning %v and %v", l.held(), other.held())
	}
	for value, loan := range l.loans {
		if theirs, holds := other.loans[value]; !holds {
			delete(l.loans, value)
			changed = true
		} else if theirs > loan {
			l.loans[value], changed = theirs, true
		}
	}
	return changed, nil
}

// held lists each value as often as it is counted.
func (l *ledger) held() []*ir.Value {
	var values []*ir.Value
	for value, count := range l.counts {
		values = append(values, slices.Repeat([]*ir.Value{value}, count)...)
	}
	return slices.SortedFunc(slices.Values(values), byID)
}

func byID(a, b *ir.Value) int { return a.ID - b.ID }

func (l *ledger) define(value *ir.Value, held hold) {
	if l.root(value) == nil {
		return
	}
	delete(l.loans, value)
	if held == owned {
		l.counts[value]++
	} else {
		l.loans[value] = held
	}
}

func (l *ledger) expire(from hold) {
	maps.DeleteFunc(l.loans, func(_ *ir.Value, loan hold) bool { return loan >= from })
}

// use returns the firmest hold on an operand.
func (l *ledger) use(operand *ir.Value) (hold, error) {
	root := l.track(operand)
	if root == nil {
		return stable, nil
	}
	if loan, holds := l.loans[root]; holds {
		return loan, nil
	}
	if l.counts[root] == 0 {
		return owned, fmt.Errorf("%s is used after it may have been freed", operand)
	}
	return owned, nil
}

func (l *ledger) giveUp(operand *ir.Value) error {
	root := l.root(operand)
	if root == nil {
		return nil
	}
	if l.counts[root] == 0 {
		return fmt.Errorf("%s is given up once too often", operand)
	}
	if l.counts[root]--; l.counts[root] == 0 {
		delete(l.counts, root)
	}
	return nil
}

// through returns the ledger at the end of each edge that leaves a block.
func (l *ledger) through(block *ir.Block) ([]*ledger, error) {
	mayFail := attempt(block)
	for _, in := range block.Instrs {
		if err := l.apply(in, in == mayFail); err != nil {
			return nil, fmt.Errorf("line %d, %s: %w", in.Pos.Line, in, err)
		}
	}
	var exits []*ledger
	for i, edge := range block.Succs {
		exit := l.clone()
		if mayFail != nil && i == 0 {
			exit.expire(anchored)
		}
		if err := exit.pass(edge); err != nil {
			return nil, err
		}
		exits = append(exits, exit)
	}
	return exits, nil
}

func (l *ledger) pass(edge ir.Edge) error {
	holds := make([]hold, len(edge.Args))
	for i, arg := range edge.Args {
		held, err := l.use(arg)
		if err != nil {
			return err
		}
		holds[i] = min(held, dependent)
	}
	for i, param := range edge.To.Params {
		if param.Owned {
			holds[i] = owned
			if err := l.giveUp(edge.Args[i]); err != nil {
				return err
			}
		}
	}
	for i, param := range edge.To.Params {
		l.define(param, holds[i])
	}
	return nil
}

func (l *ledger) apply(in *ir.Instr, mayFail bool) error {
	weakest := stable
	for _, arg := range in.Args {
		held, err := l.use(arg)
		if err != nil && in.Op != ir.OpRelease {
			return err
		}
		weakest = max(weakest, held)
	}
	switch in.Op {
	case ir.OpNarrow:
		return nil
	case ir.OpRetain:
		l.counts[l.root(in.Args[0])]++
		return nil
	case ir.OpRelease:
		l.expire(dependent)
		return l.giveUp(in.Args[0])
	default:
	}
	for i, arg := range in.Args {
		if Consumes(in, i) {
			if err := l.giveUp(arg); err != nil {
				return err
			}
		}
	}
	if in.Op == ir.OpReturn && len(l.counts) > 0 {
		return fmt.Errorf("%v would leak", l.held())
	}
	effect := primitive.EffectOf(in)
	if effect >= primitive.Writes && !mayFail {
		l.expire(anchored)
	}
	if effect == primitive.RunsLua {
		if err := l.checkUnwinding(in); err != nil {
			return err
		}
	}
	for i, result := range in.Results {
		l.define(result, l.gives(in, i, weakest))
	}
	return nil
}

// checkUnwinding checks an instruction during which any Lua code may run, or an error pass.
func (l *ledger) checkUnwinding(in *ir.Instr) error {
	var err error
	if held := l.held(); !slices.Equal(held, slices.SortedFunc(slices.Values(in.Owned), byID)) {
		err = fmt.Errorf("an error would release %v, not %v", in.Owned, held)
	}
	for i, arg := range in.Args {
		if !Consumes(in, i) {
			_, lapsed := l.use(arg)
			err = errors.Join(err, lapsed)
		}
	}
	return err
}
