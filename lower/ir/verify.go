package ir

import (
	"errors"
	"fmt"
)

// Verify checks that a function is well formed, before or after the native
// passes, and that every path writes a register before reading it.
func Verify(f *Function) error {
	v := verifier{function: f, values: make([]*Value, f.NumValues)}
	if err := v.check(); err != nil {
		return fmt.Errorf("malformed IR in %s: %w", f.Title(), err)
	}
	return nil
}

type verifier struct {
	function *Function
	values   []*Value // by ID, as far as seen
}

func (v *verifier) check() error {
	if len(v.function.Blocks) == 0 {
		return errors.New("no blocks")
	}
	if err := v.operands(v.function.Inputs(), true); err != nil {
		return err
	}
	for index, block := range v.function.Blocks {
		if block.ID != index {
			return fmt.Errorf("block %d has ID %d", index, block.ID)
		}
		if err := v.block(block); err != nil {
			return fmt.Errorf("b%d: %w", index, err)
		}
	}
	return v.writtenBeforeRead()
}

func (v *verifier) operands(values []*Value, written bool) error {
	for _, value := range values {
		switch {
		case value == nil:
			return errors.New("an operand is missing")
		case value.Const != nil && written:
			return fmt.Errorf("writes the constant %s", value)
		case value.Const != nil:
		case value.ID < 0 || value.ID >= len(v.values), v.values[value.ID] != nil && v.values[value.ID] != value:
			return fmt.Errorf("%s belongs to another function", value)
		default:
			v.values[value.ID] = value
		}
	}
	return nil
}

func (v *verifier) block(block *Block) error {
	if len(block.Instrs) == 0 {
		return errors.New("no instructions")
	}
	for i, instr := range block.Instrs {
		err := errors.Join(v.operands(instr.Args, false), v.operands(instr.Results, true), instr.checkShape())
		if instr.Op.IsTerminator() != (i == len(block.Instrs)-1) {
			err = errors.New("a block has one terminator, at its end")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", instr, err)
		}
	}
	return errors.Join(v.operands(block.Params, true), v.edges(block))
}

func (v *verifier) edges(block *Block) error {
	op, blocks := block.Terminator().Op, v.function.Blocks
	if want := map[Op]int{OpJump: 1, OpBranch: 2}[op]; len(block.Succs) != want {
		return fmt.Errorf("%s has %d successors", op, len(block.Succs))
	}
	for _, edge := range block.Succs {
		if edge.To == nil || edge.To.ID <= 0 || edge.To.ID >= len(blocks) || blocks[edge.To.ID] != edge.To {
			return errors.New("an edge leads to the entry or out of the function")
		}
		if len(edge.Args) != len(edge.To.Params) {
			return fmt.Errorf("edge %s needs %d arguments", edge, len(edge.To.Params))
		}
		if err := v.operands(edge.Args, false); err != nil {
			return err
		}
	}
	return nil
}

func (in *Instr) checkShape() error {
	switch facts := ops[in.Op]; {
	case !facts.args.allows(len(in.Args)):
		return errors.New("wrong number of arguments")
	case !facts.results.allows(len(in.Results)), in.Open && len(in.Results) != 1:
		return errors.New("wrong number of results")
	case in.Spread && len(in.Args) == 0:
		return errors.New("no pack to spread")
	case in.Op == OpNewTable && len(in.Keys) > len(in.Args):
		return errors.New("more keys than values")
	case in.Op == OpDataTable && in.Data == nil:
		return errors.New("no data")
	case in.Op == OpClosure && (in.Function == nil || len(in.Function.Captures) != len(in.Args)):
		return errors.New("the arguments are not the function's captures")
	case in.Op == OpCapture && (in.Function == nil || in.Index < 0 || in.Index >= len(in.Function.Captures)):
		return errors.New("no such capture")
	}
	return nil
}

// writtenBeforeRead searches backwards from each read for a path from the entry
// without a write. The time is the sum of the registers' live ranges, in blocks.
func (v *verifier) writtenBeforeRead() error {
	blocks := v.function.Blocks
	writers, readers := v.accesses()
	predecessors := make([][]int, len(blocks))
	for _, block := range blocks {
		for _, edge := range block.Succs {
			predecessors[edge.To.ID] = append(predecessors[edge.To.ID], block.ID)
		}
	}
	done := make([]*Value, len(blocks)) // the last register known to be written, or searched for, in each block
	for id, value := range v.values {
		for _, writer := range writers[id] {
			done[writer] = value
		}
		for work := readers[id]; len(work) > 0; {
			block := work[len(work)-1]
			if work = work[:len(work)-1]; block == 0 {
				return fmt.Errorf("%s may be read before it is written", value)
			}
			for _, predecessor := range predecessors[block] {
				if done[predecessor] != value {
					done[predecessor] = value
					work = append(work, predecessor)
				}
			}
		}
	}
	return nil
}

// accesses lists for each register the blocks that write it, and those that read it before doing so.
func (v *verifier) accesses() (writers, readers [][]int) {
	writers, readers = make([][]int, len(v.values)), make([][]int, len(v.values))
	endsWith := func(list []int, block int) bool { return len(list) > 0 && list[len(list)-1] == block }
	note := func(lists [][]int, values []*Value, block int) {
		for _, value := range values {
			if value.Const == nil && !endsWith(writers[value.ID], block) && !endsWith(lists[value.ID], block) {
				lists[value.ID] = append(lists[value.ID], block)
			}
		}
	}
	note(writers, v.function.Inputs(), 0)
	for id, block := range v.function.Blocks {
		note(writers, block.Params, id)
		for _, instr := range block.Instrs {
			note(readers, instr.Args, id)
			note(writers, instr.Results, id)
		}
		for _, edge := range block.Succs {
			note(readers, edge.Args, id)
		}
	}
	return writers, readers
}
