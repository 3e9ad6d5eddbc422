package ir

import "slices"

// LiveIn returns, by Block.ID, the values that some path from the start of the
// block reads before assigning them, in order of ID. A block's own parameters
// count as assigned. Each operand is first passed through track, which gives the
// value that it stands for, or nil to ignore it.
//
// It walks back from each use, so its cost is the size of the answer.
func (f *Function) LiveIn(track func(*Value) *Value) [][]*Value {
	type occurrences struct {
		value         *Value
		reads, writes []*Block
	}
	all := make([]occurrences, f.NumValues)
	endsWith := func(blocks []*Block, block *Block) bool { return len(blocks) > 0 && blocks[len(blocks)-1] == block }
	for _, block := range f.Blocks {
		read := func(values []*Value) {
			for _, operand := range values {
				if operand.Const != nil {
					continue
				}
				if value := track(operand); value != nil {
					if o := &all[value.ID]; !endsWith(o.writes, block) && !endsWith(o.reads, block) {
						o.value, o.reads = value, append(o.reads, block)
					}
				}
			}
		}
		write := func(values []*Value) {
			for _, value := range values {
				if o := &all[value.ID]; !endsWith(o.writes, block) {
					o.writes = append(o.writes, block)
				}
			}
		}
		write(block.Params)
		for _, in := range block.Instrs {
			read(in.Args)
			write(in.Results)
		}
		for _, edge := range block.Succs {
			read(edge.Args)
		}
	}

	incoming := f.Predecessors()
	liveIn := make([][]*Value, len(f.Blocks))
	writer, live := make([]*Value, len(f.Blocks)), make([]*Value, len(f.Blocks))
	for _, o := range all {
		for _, block := range o.writes {
			writer[block.ID] = o.value
		}
		for pending := o.reads; len(pending) > 0; {
			block := pending[len(pending)-1]
			pending = pending[:len(pending)-1]
			if live[block.ID] == o.value {
				continue
			}
			live[block.ID] = o.value
			liveIn[block.ID] = append(liveIn[block.ID], o.value)
			for _, pred := range incoming[block.ID] {
				if writer[pred.From.ID] != o.value {
					pending = append(pending, pred.From)
				}
			}
		}
	}
	return liveIn
}

// Itself is the track function under which every value stands for itself.
func Itself(value *Value) *Value { return value }

// FindLive returns a value in one of LiveIn's lists by its ID, or nil.
func FindLive(live []*Value, id int) *Value {
	if i, found := slices.BinarySearchFunc(live, id, func(value *Value, id int) int { return value.ID - id }); found {
		return live[i]
	}
	return nil
}
