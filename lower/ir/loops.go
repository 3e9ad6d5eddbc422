package ir

import "slices"

// Loop is the blocks that lead back to a header. Two loops are apart, or one holds the other.
// A goto may enter a loop elsewhere than at its header.
type Loop struct {
	Header  *Block
	Latches []Incoming // the edges that close the cycle
	Blocks  []*Block   // the header first; shared with the loops around it
}

// nesting says, by Block.ID, which blocks are headers, and gives the header of the closest
// loop around each block but its own, or 0. That is a lower ID than the block's.
//
// It goes through the function backwards, and collapses each loop into its header, as
// Tarjan's test of reducibility does. So the time is nearly linear however deep the loops are.
func (f *Function) nesting() (isHeader []bool, outer []int) {
	isHeader, outer = make([]bool, len(f.Blocks)), make([]int, len(f.Blocks))
	collapsedInto := make([]int, len(f.Blocks))
	find := func(id int) int {
		for collapsedInto[id] != 0 {
			if further := collapsedInto[collapsedInto[id]]; further != 0 {
				collapsedInto[id] = further
			}
			id = collapsedInto[id]
		}
		return id
	}
	sources := make([][]int, len(f.Blocks)) // the blocks seen so far that have an edge to this one, or into its loop
	for header, block := range slices.Backward(f.Blocks) {
		for _, edge := range block.Succs {
			target := find(edge.To.ID)
			sources[target] = append(sources[target], header)
		}
		pending := sources[header]
		isHeader[header], sources[header] = len(pending) > 0, nil
		for ; len(pending) > 0; pending = pending[1:] {
			if member := find(pending[0]); member != header {
				outer[member], collapsedInto[member] = header, header
				pending = append(pending, sources[member]...)
			}
		}
	}
	return isHeader, outer
}

// Loops finds every cycle, outer ones first. The function is in Order.
func (f *Function) Loops() []Loop {
	isHeader, outer := f.nesting()
	sizes := make([]int, len(f.Blocks)) // of each block with the loop that it heads
	for id := len(f.Blocks) - 1; id > 0; id-- {
		sizes[id]++
		sizes[outer[id]] += sizes[id]
	}
	// Each loop takes a stretch of one list, within the stretch of the loop around it.
	list, free := make([]*Block, len(f.Blocks)), make([]int, len(f.Blocks))
	incoming := f.Predecessors()
	var loops []Loop
	for id := 1; id < len(f.Blocks); id++ {
		start := free[outer[id]]
		end := start + sizes[id]
		list[start], free[id], free[outer[id]] = f.Blocks[id], start+1, end
		if isHeader[id] {
			latches := slices.DeleteFunc(incoming[id], func(pred Incoming) bool { return pred.From.ID < id })
			loops = append(loops, Loop{f.Blocks[id], latches, list[start:end:end]})
		}
	}
	return loops
}

// LoopDepths counts the loops around each block. The function is in Order.
func (f *Function) LoopDepths() []int {
	isHeader, outer := f.nesting()
	depths := make([]int, len(f.Blocks))
	for id := range depths {
		if depths[id] = depths[outer[id]]; isHeader[id] {
			depths[id]++
		}
	}
	return depths
}

// InnermostLoops returns the ID of the header of the closest loop around each block, or 0.
// The function is in Order.
func (f *Function) InnermostLoops() []int {
	isHeader, innermost := f.nesting()
	for id := range innermost {
		if isHeader[id] {
			innermost[id] = id
		}
	}
	return innermost
}
