package speculate

import (
	"slices"

	"github.com/neap-lua/neap/lower/guess"
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/ssa"
)

// plan says which tests are worth making earlier than the instructions that need them.
type plan struct {
	loops map[*ir.Block]*loopPlan // by header
	// soon has the types that code right after a value's definition demands of it.
	soon map[*ir.Value]ir.Type
	// callees has the function that such code expects a value to be, if that is in static data.
	callees map[*ir.Value]*ir.Function
}

type loopPlan struct {
	demands          map[*ir.Value]ir.Type // what every round demands
	traversal        *ir.Instr             // its call of next, if it starts with one
	invariants       []*ir.Instr
	isWorthRejoining bool
}

func newPlan(facts Facts, f *ir.Function) *plan {
	p := &plan{loops: map[*ir.Block]*loopPlan{}, soon: map[*ir.Value]ir.Type{}, callees: map[*ir.Value]*ir.Function{}}
	incoming := f.Predecessors()
	for id := range incoming {
		incoming[id] = slices.DeleteFunc(incoming[id], func(pred ir.Incoming) bool { return pred.From.Cold })
	}
	// A stretch is a run of blocks that only failed guesses leave or enter.
	stretch, definedIn := make([]int, len(f.Blocks)), map[*ir.Value]int{}
	for _, block := range f.Blocks {
		stretch[block.ID] = block.ID + 1
		if preds := incoming[block.ID]; len(preds) == 1 && preds[0].From.ID < block.ID && isOnlyWarmSuccessor(preds[0].From, block) {
			stretch[block.ID] = stretch[preds[0].From.ID]
		}
		for _, in := range block.Instrs {
			eachDemand(in, func(value *ir.Value, t ir.Type) {
				if definedIn[value] == stretch[block.ID] && p.soon[value] == 0 && !block.Cold {
					p.soon[value] = t
				}
			})
			if in.Op == ir.OpIsFunction && in.Function.Storage == ir.InStaticData && definedIn[in.Args[0]] == stretch[block.ID] &&
				len(block.Succs) == 2 && block.Succs[1].To.Cold && len(in.Args[0].Guess.Functions) == 1 {
				p.callees[in.Args[0]] = in.Function
			}
			for _, result := range in.Results {
				definedIn[result] = stretch[block.ID]
			}
		}
	}
	p.trustUntestedValues(f)
	dominators := ir.DominatorsOf(incoming)
	for _, loop := range f.Loops() {
		p.loops[loop.Header] = planLoop(facts, loop, dominators)
	}
	return p
}

// trustUntestedValues has a value tested where it is defined if it is likely to be just what
// some later use demands, and the program itself never asks whether it is there.
func (p *plan) trustUntestedValues(f *ir.Function) {
	doubted := map[*ir.Value]bool{}
	ssa.EachUse(f, func(in *ir.Instr, value *ir.Value) {
		doubted[value] = doubted[value] || in == nil || in.Op == ir.OpBranch || in.Op == ir.OpIsType || in.Op == ir.OpNot || in.Op == ir.OpEqual
	})
	for block, in := range f.Instrs() {
		eachDemand(in, func(value *ir.Value, t ir.Type) {
			if g := value.Guess; p.soon[value] == 0 && !block.Cold && !doubted[value] && g != nil && !g.Vague && g.Types&^ir.TypeNil == t {
				p.soon[value] = t
			}
		})
	}
}

func isOnlyWarmSuccessor(from, to *ir.Block) bool {
	return !slices.ContainsFunc(from.Succs, func(edge ir.Edge) bool { return edge.To != to && !edge.To.Cold })
}

func planLoop(facts Facts, loop ir.Loop, dominators ir.Dominators) *loopPlan {
	p := &loopPlan{demands: map[*ir.Value]ir.Type{}}
	// Coming back from the general copy makes every table that the loop carries a counted
	// one, which a loop that only walks a list is better off without.
	p.isWorthRejoining = !slices.ContainsFunc(loop.Header.Params, func(param *ir.Value) bool {
		return param.Guess != nil && param.Guess.Types&^ir.TypeFalsy == ir.TypeTable
	})
	var everyRound []*ir.Block
	for _, block := range slices.SortedFunc(slices.Values(loop.Blocks), func(a, b *ir.Block) int { return a.ID - b.ID }) {
		if block.Cold {
			continue
		}
		always := !slices.ContainsFunc(loop.Latches, func(latch ir.Incoming) bool {
			return !latch.From.Cold && !dominators.Dominates(block, latch.From)
		})
		if always {
			everyRound = append(everyRound, block)
		}
		for _, in := range block.Instrs {
			p.isWorthRejoining = p.isWorthRejoining || in.IsCall() || in.Op == ir.OpSet || in.Op == ir.OpConcat
			if always {
				eachDemand(in, func(value *ir.Value, t ir.Type) {
					if p.demands[value] == 0 && (!mayBecomeNil(value) || !slices.Contains(loop.Header.Params, value)) {
						p.demands[value] = t
					}
				})
			}
		}
	}
	p.invariants = invariants(facts, loop, everyRound)
	if first := loop.Header.Instrs[0]; first.Op == ir.OpIterate && guess.LikelyBuiltin(first.Args[0]) == guess.Symbol("base.next") &&
		!slices.Contains(loop.Header.Params, first.Args[1]) && advancesByItself(loop, first) {
		p.traversal = first
	}
	return p
}

// mayBecomeNil reports whether a loop's parameter may be the nil that ends the loop.
func mayBecomeNil(value *ir.Value) bool {
	return value.Guess != nil && value.Guess.Types.May(ir.TypeFalsy) && value.Variable != nil && value.Variable.Reassigned
}

// advancesByItself reports whether each round of a loop goes on from the key that its iterator gave.
func advancesByItself(loop ir.Loop, iterate *ir.Instr) bool {
	at := slices.Index(loop.Header.Params, iterate.Args[2])
	return at >= 0 && !slices.ContainsFunc(loop.Latches, func(latch ir.Incoming) bool { return latch.Edge.Args[at] != iterate.Result() })
}
