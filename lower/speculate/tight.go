package speculate

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
	"github.com/neap-lua/neap/lower/ssa"
)

// maxTightLoop bounds the instructions of a loop that is copied once more.
const maxTightLoop = 300

// patience is how many attempts in a row may fail before a run of a loop gives up on its tight copy.
const patience = 2

// TightenLoops gives innermost loops over lists and floats a third copy, in which no list can
// move or shrink. Its bounds are tested once, and a number of either kind is taken for one:
//
//	for i = 1, n do                    if sum is a float and i is within a then
//	  sum = sum + a[i]                   for i = i, min(n, #a) do
//	end                                    if item i of a is not a float then break end
//	                                       sum = float_add sum, item i of a
//
// The tight copy is in the same state as the fast one at each instruction, so whatever it
// cannot do it leaves to that instruction there. The fast copy tries it again at the top of
// the next round. That covers a sum that starts as an integer, and an array that starts at 0.
func TightenLoops(program *ir.Program) {
	for _, f := range program.Functions() {
		if !f.Speculated {
			continue
		}
		incoming, definitions := f.Predecessors(), f.Definitions()
		var loops []*tightLoop
		for _, block := range f.Blocks {
			if loop := findInnerLoop(f, block, incoming, definitions); loop != nil && isWorthTightening(loop) {
				loops = append(loops, &tightLoop{Emitter: ssa.Emitter{Func: f}, innerLoop: loop})
			}
		}
		for _, loop := range loops {
			loop.run()
		}
		if len(loops) > 0 {
			ssa.Restore(f)
		}
	}
}

// tightForms has, for each primitive that indexes a list, its form for a key that is within the list.
var tightForms = map[string]string{
	"rt_try_get_present_item": "rt_item_at", "rt_try_get_int": "rt_item_at",
	"rt_try_put_int": "rt_try_put_at", "rt_try_put_or_append": "rt_try_put_at", "rt_try_set_int": "rt_try_set_at",
}

// leavesListsAlone reports whether an instruction, or its tight form, can neither move nor shorten a list.
// An allocation can, since it brings a safepoint.
func leavesListsAlone(in *ir.Instr) bool {
	switch in.Op {
	case ir.OpJump, ir.OpBranch, ir.OpKeep, ir.OpStaticSet, ir.OpCellSet, ir.OpCaptureSet:
		return true
	default:
		return ssa.IsRemovable(in) && primitive.EffectOf(in) == primitive.Pure || tightForms[in.Primitive] != "" ||
			slices.Contains([]string{"rt_try_put_slot", "rt_try_set_slot", "rt_try_put_field", "rt_random_float", "rt_random_between"}, in.Primitive)
	}
}

func testsForNumber(in *ir.Instr) bool { return in.Op == ir.OpIsType && in.Mask == ir.TypeNumber }

func isWorthTightening(loop *innerLoop) bool {
	size, gains := 0, false
	for _, block := range loop.blocks {
		size += len(block.Instrs)
		for _, in := range block.Instrs {
			if loop.isInEveryRound[block] && !leavesListsAlone(in) {
				return false
			}
			gains = gains || loop.isInEveryRound[block] && (loop.slopeOfKey(in) != 0 || testsForNumber(in))
		}
	}
	return size <= maxTightLoop && (gains || slices.ContainsFunc(loop.header.Params, loop.becomesFloat))
}

// becomesFloat reports whether a parameter of the header may be an integer only in the first round.
func (l *innerLoop) becomesFloat(param *ir.Value) bool {
	return param.Type == ir.TypeNumber && l.next(param) != nil && l.next(param).Type == ir.TypeFloat
}

type tightLoop struct {
	ssa.Emitter
	*innerLoop
	attempts *ir.Value               // how many are left
	copies   map[*ir.Block]*ir.Block // the tight copy of each block
	exits    map[*ir.Instr]*ir.Block // where the fast copy takes over before an instruction
	ranges
}

func (t *tightLoop) run() {
	first := t.header.Instrs[0]
	t.At, t.attempts = first, t.Value(ir.TypeInt)
	t.copies, t.exits = map[*ir.Block]*ir.Block{}, map[*ir.Instr]*ir.Block{}
	for _, block := range t.blocks {
		t.copies[block] = t.Func.NewBlock()
		t.copies[block].Params = slices.Clone(block.Params)
	}
	top, giveUp := t.Func.NewBlock(), t.exitAt(first)
	t.Block, top.Params = top, slices.Clone(t.header.Params)
	t.Guard(t.Primitive("rt_int_lt", ir.TypeBool, ir.Int(0), t.attempts).Result(), giveUp)
	t.Move(t.attempts, t.Primitive("rt_int_sub", ir.TypeInt, t.attempts, ir.Int(1)).Result())
	t.testRanges(giveUp)
	t.enter(t.header.Params, giveUp)
	for _, block := range t.blocks {
		t.copyBlock(block)
	}
	for _, latch := range t.latches {
		latch.Edge.To = top
	}
	for _, block := range t.blocks {
		ssa.Rewrite(t.Func, block, func(e *ssa.Emitter, in *ir.Instr) bool {
			if exit := t.exits[in]; in == first {
				e.Move(t.attempts, ir.Int(patience))
				e.Jump(top, slices.Clone(t.header.Params)...)
				e.Block = exit
			} else if exit != nil {
				e.Jump(exit)
				e.Block = exit
			}
			return false
		})
	}
}

func (t *tightLoop) exitAt(in *ir.Instr) *ir.Block {
	if t.exits[in] == nil {
		t.exits[in] = t.Func.NewBlock()
	}
	return t.exits[in]
}

// enter jumps to the top of the tight copy, where each number that changes is of its usual kind.
func (t *tightLoop) enter(args []*ir.Value, otherwise *ir.Block) {
	args = slices.Clone(args)
	for i, param := range t.header.Params {
		if param.Type == ir.TypeNumber && !t.isInvariant(param) {
			args[i] = t.requireKind(args[i], usualKind(param), otherwise)
		}
	}
	t.Jump(t.copies[t.header], args...)
}

// usualKind says what a number of either kind is taken for. Its integers are most often just
// initial values, unless its floats are.
func usualKind(number *ir.Value) ir.Type {
	if number.Guess != nil && number.Guess.MostlyInt {
		return ir.TypeInt
	}
	return ir.TypeFloat
}

func (t *tightLoop) requireKind(value *ir.Value, kind ir.Type, otherwise *ir.Block) *ir.Value {
	t.Guard(t.Primitive("rt_is_likely_"+kind.String(), ir.TypeBool, value).Result(), otherwise)
	narrow := t.Compute(ir.OpNarrow, kind, value)
	narrow.Mask = kind
	return narrow.Result()
}

func (t *tightLoop) copyBlock(block *ir.Block) {
	t.Block = t.copies[block]
	for _, t.At = range block.Instrs {
		switch in := t.At; {
		case !leavesListsAlone(in):
			t.Jump(t.exitAt(in))
			return
		case in.Op == ir.OpJump && block.Succs[0].To == t.header:
			t.Move(t.attempts, ir.Int(patience))
			t.enter(block.Succs[0].Args, t.exitAt(in))
			return
		default:
			t.copyInstr(in, t.isInEveryRound[block])
		}
	}
	for _, edge := range block.Succs {
		if copied := t.copies[edge.To]; copied != nil {
			edge.To = copied
		}
		t.Block.Succs = append(t.Block.Succs, ir.Edge{To: edge.To, Args: slices.Clone(edge.Args)})
	}
}

func (t *tightLoop) copyInstr(in *ir.Instr, isInEveryRound bool) {
	switch items := t.itemsFor[in]; {
	case in == t.step:
		bounded := in.Clone()
		bounded.Args[1], bounded.Results = t.limit, ssa.Twins(t.Func, in.Results)
		t.Guard(t.Append(bounded).Result(), t.exitAt(in))
		t.Move(in.Results[0], ir.Bool(true))
		t.Move(in.Results[1], bounded.Results[1])
	case testsForNumber(in) && isInEveryRound && !t.isInvariant(in.Args[0]):
		t.Move(in.Args[0], t.requireKind(in.Args[0], usualKind(in.Args[0]), t.exitAt(in)))
		t.Move(in.Result(), ir.Bool(true))
	case tightForms[in.Primitive] == "rt_item_at" && items != nil:
		item := t.Primitive("rt_item_at", ir.TypeAny, in.Args[0], items, in.Args[1]).Result()
		if in.Primitive == "rt_try_get_int" {
			t.Guard(t.Primitive("rt_is_final_item", ir.TypeBool, in.Args[0], item).Result(), t.exitAt(in))
		}
		t.Move(in.Result(), item)
	case tightForms[in.Primitive] != "" && tightForms[in.Primitive] != "rt_item_at":
		if items == nil {
			t.Guard(t.Primitive("rt_is_in_list", ir.TypeBool, in.Args[0], in.Args[1]).Result(), t.exitAt(in))
			items = t.Primitive("rt_items_address", ir.TypeInt, in.Args[0]).Result()
		}
		t.store(in, tightForms[in.Primitive], in.Args[0], items, in.Args[1], in.Args[2])
	case in.Primitive == "rt_try_put_field":
		t.store(in, "rt_try_put_cached_field", in.Args...)
	default:
		t.Append(in.Clone())
	}
}

// store emits a store that succeeds, or else leaves it to the fast copy.
func (t *tightLoop) store(in *ir.Instr, name string, args ...*ir.Value) {
	attempt := t.Primitive(name, ir.TypeBool, slices.Clone(args)...)
	attempt.Keys = in.Keys
	t.Guard(attempt.Result(), t.exitAt(in))
	t.Move(in.Result(), ir.Bool(true))
}
