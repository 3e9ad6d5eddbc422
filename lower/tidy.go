package lower

import "github.com/neap-lua/neap/lower/ir"

// tidy skips blocks that only jump, drops those that cannot be reached, and joins
// a block to the one before it when nothing else leads there. The order stays.
func tidy(function *ir.Function) {
	if len(function.Blocks) == 1 {
		return
	}
	skipJumps(function.Blocks)
	incoming := countIncoming(function.Blocks)
	kept := function.Blocks[:1]
	for _, block := range function.Blocks[1:] {
		previous := kept[len(kept)-1]
		switch {
		case incoming[block.ID] == 0:
		case incoming[block.ID] == 1 && len(previous.Succs) == 1 && previous.Succs[0].To == block:
			previous.Instrs = append(previous.Instrs[:len(previous.Instrs)-1], block.Instrs...)
			previous.Succs = block.Succs
		default:
			block.ID = len(kept)
			kept = append(kept, block)
		}
	}
	function.Blocks = kept
}

func skipJumps(blocks []*ir.Block) {
	final := make([]*ir.Block, len(blocks)) // where control ends up from each block
	var path []*ir.Block
	for _, block := range blocks {
		for path = path[:0]; final[block.ID] == nil; {
			final[block.ID] = block // until known better, which ends a loop of jumps
			if block.Instrs[0].Op == ir.OpJump {
				path, block = append(path, block), block.Succs[0].To
			}
		}
		for _, skipped := range path {
			final[skipped.ID] = final[block.ID]
		}
	}
	for _, block := range blocks {
		for i := range block.Succs {
			block.Succs[i].To = final[block.Succs[i].To.ID]
		}
		if len(block.Succs) == 2 && block.Succs[0].To == block.Succs[1].To {
			block.Succs = block.Succs[:1]
			block.Terminator().Op, block.Terminator().Args = ir.OpJump, nil
		}
	}
}

// countIncoming returns how many edges lead to each block from those that can be reached.
func countIncoming(blocks []*ir.Block) []int {
	incoming := make([]int, len(blocks))
	for work := []*ir.Block{blocks[0]}; len(work) > 0; {
		block := work[len(work)-1]
		work = work[:len(work)-1]
		for _, edge := range block.Succs {
			if incoming[edge.To.ID]++; incoming[edge.To.ID] == 1 {
				work = append(work, edge.To)
			}
		}
	}
	return incoming
}
