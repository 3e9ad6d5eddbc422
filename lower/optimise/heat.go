package optimise

import (
	"cmp"
	"slices"

	"github.com/neap-lua/neap/lower/guess"
	"github.com/neap-lua/neap/lower/ir"
)

// fastCodeBudget returns how many instructions get fast code in a program of a size. Fast
// code takes the C compiler about eight times as long as compact code, so a large program
// spends less on it, and only on the functions that are expected to run most.
func fastCodeBudget(size int) int { return max(2000, 6000-size/5) }

const smallProgram = 1500

// maxFastFunction bounds the instructions of one function's fast code, since a C
// compiler's time grows faster than the size of a function.
const maxFastFunction = 1500

// Guess brings the guesses about values up to date.
func Guess(p *Program) { guess.Program(p.Program, p.isOffered()) }

// isOffered reports whether the program's main purpose is to be called by code that cannot be seen.
func (p *Program) isOffered() bool { return p.Main == nil }

// ChooseHotCode decides which code is worth the time and space of being fast.
func ChooseHotCode(p *Program) {
	frequencies := guess.Program(p.Program, p.isOffered())
	functions, heat := p.Functions(), map[*ir.Function]float64{}
	raises := findRaisers(functions)
	for _, f := range functions {
		weights := guess.BlockWeights(f)
		for _, block := range f.Blocks {
			runs := frequencies[f] * weights[block.ID]
			block.Once = runs < 2 && weights[block.ID] == 1 && frequencies[f] > 0 || block.Once
			block.Cold = block.Cold || block.ID > 0 && !block.Once && slices.ContainsFunc(block.Instrs, raises)
			heat[f] = max(heat[f], runs)
		}
		warmUpLoopStarts(f)
	}
	slices.SortStableFunc(functions, func(a, b *ir.Function) int { return cmp.Compare(heat[b], heat[a]) })
	total := 0
	for _, f := range functions {
		total += hotSize(f)
	}
	budget := fastCodeBudget(total)
	p.inliningBudget = budget / 2
	for _, f := range functions {
		size := hotSize(f)
		// A function with no sign of a caller may still have one, so a small program compiles it well.
		if f.Compact = size > min(budget, maxFastFunction) || heat[f] == 0 && total > smallProgram; !f.Compact {
			budget -= size
		}
	}
}

// warmUpLoopStarts counts the last instructions before a hot loop as hot, since they
// settle its iterator or its bounds.
func warmUpLoopStarts(f *ir.Function) {
	const length = 5
	for _, block := range f.Blocks {
		if block.Once && slices.ContainsFunc(block.Succs, func(edge ir.Edge) bool { return f.IsHot(edge.To) }) {
			f.SplitBlock(block, max(0, len(block.Instrs)-length)).Once = false
		}
	}
	f.Order()
}

// findRaisers returns a test for the calls that are likely to raise an error: those of error itself, and
// of a function such as this, which does nothing else that takes long:
//
//	function Parser:fail(message) error(self.name .. ": " .. message, 0) end
func findRaisers(functions []*ir.Function) func(*ir.Instr) bool {
	isRaiser := map[*ir.Function]bool{}
	raises := func(in *ir.Instr) bool {
		if !in.IsCall() {
			return false
		}
		callees := likelyCallees(in)
		return guess.BuiltinName(in.Args[0]) == "base_error" ||
			len(callees) > 0 && !slices.ContainsFunc(callees, func(f *ir.Function) bool { return !isRaiser[f] })
	}
	const deepestWrapper = 3
	for range deepestWrapper {
		for _, f := range functions {
			isRaiser[f] = hotSize(f) <= smallFunction && len(f.Loops()) == 0 && !slices.ContainsFunc(f.Blocks, func(block *ir.Block) bool {
				return len(block.Succs) == 0 && !slices.ContainsFunc(block.Instrs, raises)
			})
		}
	}
	return raises
}

// hotSize counts the instructions that cost code on a function's usual paths.
func hotSize(f *ir.Function) int {
	size := 0
	for block, in := range f.Instrs() {
		if !block.Cold && !block.Once && takesCode(in) {
			size++
		}
	}
	return size
}

func takesCode(in *ir.Instr) bool {
	return in.Op != ir.OpKeep && in.Op != ir.OpNarrow && in.Op != ir.OpJump && in.Op != ir.OpGlobals
}
