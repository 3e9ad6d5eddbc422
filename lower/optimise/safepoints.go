package optimise

import (
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
	"github.com/neap-lua/neap/lower/ssa"
)

// PlaceSafepoints lets the collector run once in each round of a loop that may
// allocate. Recursion needs nothing: a function's test of the stack is a safepoint.
//
// Each back edge is considered alone, so the fast path of a loop has no test merely
// because its general copy allocates.
func PlaceSafepoints(p *Program) {
	for _, f := range p.Functions() {
		allocates := make([]bool, len(f.Blocks))
		for block, in := range f.Instrs() {
			allocates[block.ID] = allocates[block.ID] || mayAllocate(in)
		}
		incoming := f.Predecessors()
		var latches []ir.Incoming
		for _, loop := range f.Loops() {
			for _, latch := range loop.Latches {
				// The general copy of a function has a safepoint at the top of each loop.
				if (!f.Speculated || !latch.From.Cold) && leadsFromAllocation(latch.From, loop.Header, f.IsHot(latch.From), allocates, incoming) {
					latches = append(latches, latch)
				}
			}
		}
		for _, latch := range latches {
			addSafepoint(f, f.SplitEdge(latch.From, latch.Edge))
		}
		f.Order()
	}
}

// mayAllocate leaves out stores: what they add is reachable, so collecting is no use.
func mayAllocate(in *ir.Instr) bool {
	effect := primitive.EffectOf(in)
	return effect == primitive.Allocates || effect == primitive.RunsLua && (in.Callee == nil || !in.Callee.Recursive)
}

// longRound is a number of blocks beside which a safepoint costs nothing, so the search stops there.
// It goes on in hot code, which relies on having no safepoint where nothing allocates.
const longRound = 200

func leadsFromAllocation(latch, header *ir.Block, isHot bool, allocates []bool, incoming [][]ir.Incoming) bool {
	seen := map[*ir.Block]bool{latch: true}
	for pending := []*ir.Block{latch}; len(pending) > 0; pending = pending[1:] {
		if allocates[pending[0].ID] || !isHot && len(seen) > longRound {
			return true
		}
		for _, pred := range incoming[pending[0].ID] {
			// An inner loop's back edge has its own test.
			if from := pred.From; pending[0] != header && from.ID < pending[0].ID && !seen[from] {
				seen[from] = true
				pending = append(pending, from)
			}
		}
	}
	return false
}

// addSafepoint fills a block that holds only a jump.
func addSafepoint(f *ir.Function, block *ir.Block) {
	e := &ssa.Emitter{Func: f, Block: block, At: block.Terminator()}
	target := block.Succs[0]
	block.Instrs = nil
	if !f.IsHot(block) {
		e.Effect(ir.OpPrimitive).Primitive = primitive.Poll
		e.Jump(target.To, target.Args...)
		return
	}
	collect := f.NewBlock()
	collect.Cold = true
	e.Effect(ir.OpBranch, e.Primitive("rt_safepoint_is_due", ir.TypeBool).Result())
	block.Succs = []ir.Edge{{To: collect}, target}
	e.Block = collect
	e.Effect(ir.OpPrimitive).Primitive = "rt_safepoint"
	e.Jump(target.To, append([]*ir.Value(nil), target.Args...)...)
}
