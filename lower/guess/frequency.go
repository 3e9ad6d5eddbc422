package guess

import (
	"cmp"
	"math"
	"slices"

	"github.com/neap-lua/neap/lower/ir"
)

// Frequencies has the expected number of calls of each function, which is 0 if there is no sign of any.
type Frequencies map[*ir.Function]float64

// loopWeight is the expected number of rounds of a loop, or of levels of a recursion.
const loopWeight = 8

// lostFrequency is for a function whose callers cannot be seen, such as one in a large table of handlers.
const lostFrequency = loopWeight * loopWeight

// call is an edge of the call graph.
type call struct {
	callee *function
	from   *ir.Block
	weight float64
}

// BlockWeights returns, by Block.ID, how often each block is expected to run in one call.
func BlockWeights(f *ir.Function) []float64 {
	weights := make([]float64, len(f.Blocks))
	for id, depth := range f.LoopDepths() {
		weights[id] = math.Pow(loopWeight, float64(min(depth, 4)))
	}
	return weights
}

func estimate(functions []*function) Frequencies {
	sources, states := make([]*ir.Function, len(functions)), map[*ir.Function]*function{}
	for i, f := range functions {
		sources[i], states[f.Function] = f.Function, f
	}
	components := ir.Components(sources, func(f *ir.Function) []*ir.Function {
		var callees []*ir.Function
		for _, c := range states[f].calls {
			callees = append(callees, c.callee.Function)
		}
		return callees
	})
	slices.SortStableFunc(sources, func(a, b *ir.Function) int { return cmp.Compare(components[b], components[a]) })
	entering, isCycle := map[int]float64{}, map[int]bool{}
	for _, f := range functions {
		component := components[f.Function]
		if f.Parent == nil {
			entering[component]++
		} else if f.object.lost {
			entering[component] += lostFrequency
		}
		for _, c := range f.calls {
			isCycle[component] = isCycle[component] || components[c.callee.Function] == component
		}
	}
	frequencies := Frequencies{}
	for _, f := range sources {
		component := components[f]
		if frequencies[f] = entering[component]; isCycle[component] {
			frequencies[f] *= loopWeight * loopWeight
		}
		weights := BlockWeights(f)
		for _, c := range states[f].calls {
			if target := components[c.callee.Function]; target != component {
				// Whatever a loop may call may be called often, however many others it may call.
				runs := frequencies[f] * weights[c.from.ID]
				entering[target] = min(entering[target]+max(runs*c.weight, min(runs, 2)), 1e12)
			}
		}
	}
	return frequencies
}
