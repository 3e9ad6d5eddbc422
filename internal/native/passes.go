package native

import (
	"slices"

	"github.com/neap-lua/neap/lower/optimise"
	"github.com/neap-lua/neap/lower/speculate"
	"github.com/neap-lua/neap/ownership"
)

// need says when a pass runs.
type need uint8

const (
	required   need = iota // always
	supporting             // whenever others optimise, since they rely on it; disabled, it does less
	optional               // when optimising, unless it is disabled
)

type pass struct {
	name string
	need need
	run  func(*compilation)
}

func on(run func(*optimise.Program)) func(*compilation) {
	return func(c *compilation) { run(c.Program) }
}

// passes is the whole pipeline. A name that stands twice switches both off.
var passes = []pass{
	{"lifetimes", required, on(optimise.SettleLifetimes)},
	{"ssa", required, on(optimise.BuildSSA)},
	{"libraries", optional, on(optimise.ResolveLibraries)},
	{"infer", supporting, on(optimise.Infer)},
	{"captures", optional, on(optimise.EraseCaptures)},
	{"globals", optional, on(optimise.MakeGlobalsStatic)},
	{"loops", optional, on(optimise.LoopSelfCalls)},
	{"infer", supporting, on(optimise.Infer)},
	{"heat", optional, on(optimise.ChooseHotCode)},
	{"loops", optional, on(optimise.LoopTailCycles)},
	{"inline", optional, inline},
	{"frames", optional, on(optimise.KeepFrames)},
	{"escape", optional, func(c *compilation) { c.escapes = ownership.PlaceOnStack(c.Program.Program, c.InspectsFrames) }},
	{"infer", supporting, on(optimise.Infer)},
	{"contexts", optional, on(optimise.FoldCellsIntoContexts)},
	{"speculate", optional, addFastCopies},
	{"infer", supporting, on(optimise.Infer)},
	{"tighten", optional, func(c *compilation) { speculate.TightenLoops(c.Program.Program) }},
	{"calls", required, on(optimise.BindCalls)},
	{"select", required, on(optimise.SelectPrimitives)},
	{"safepoints", required, on(optimise.PlaceSafepoints)},
	{"owned", required, func(c *compilation) { ownership.Place(c.Program.Program) }},
}

// passOrder has the pairs of passes whose order matters: the first of one name comes before the first of the other.
var passOrder = [][2]string{
	{"lifetimes", "ssa"},     // it needs a variable to be one register still
	{"libraries", "globals"}, // which relies on its survey of the table of globals
	{"captures", "globals"},  // a global function is a constant only once it has no context
	{"heat", "inline"},       // which spends the budget on hot code
	{"inline", "escape"},     // a closure that has been inlined needs no place at all
	{"frames", "escape"},     // the arguments of a tail call escape
	{"escape", "contexts"},   // only a context on the heap can hold a variable
	{"speculate", "tighten"}, // which copies the fast copy
	{"tighten", "select"},    // it reads loops before they are spelt in primitives
	{"select", "safepoints"}, // they go by the effects of primitives
	{"safepoints", "owned"},  // a safepoint ends loans
}

// inliningRounds is how often inlining runs at most. Each round proves or guesses more callees for the next.
const inliningRounds = 2

func inline(c *compilation) {
	for range inliningRounds {
		if !optimise.Inline(c.Program) {
			break
		}
		tidyInlinedCode(c.Program)
		optimise.Guess(c.Program)
	}
	if optimise.Dispatch(c.Program) {
		tidyInlinedCode(c.Program)
	}
}

func tidyInlinedCode(p *optimise.Program) {
	if optimise.Infer(p); optimise.PromoteCells(p) {
		optimise.Infer(p)
	}
}

func addFastCopies(c *compilation) {
	optimise.Guess(c.Program)
	speculate.Program(c.Program.Program, speculate.Facts{WatchesLifetimes: c.WatchesLifetimes, Pristine: c.Pristine})
}

// OptionalPasses returns the names that Options.Disabled may hold.
func OptionalPasses() []string {
	var names []string
	for _, p := range passes {
		if p.need != required && !slices.Contains(names, p.name) {
			names = append(names, p.name)
		}
	}
	return names
}
