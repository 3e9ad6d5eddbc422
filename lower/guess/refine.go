package guess

import "github.com/neap-lua/neap/lower/ir"

// refinement is what a test has shown about a value, in the blocks that follow it.
type refinement struct {
	value *ir.Value
	types ir.Type
	outer *refinement
	// start is the block that a call of type leads to.
	start *ir.Block
}

// maxRefinements bounds how many of the tests before a block count.
const maxRefinements = 12

// refinements returns, by Block.ID, the tests that have been passed on every way to the block:
//
//	if type(factor) == "number" then return scale(vector, factor) end   -- factor is no table here
func refinements(f *ir.Function, definitions ir.Definitions) []*refinement {
	incoming, dominators := f.Predecessors(), f.Dominators()
	known := make([]*refinement, len(f.Blocks))
	for _, block := range f.Blocks[1:] {
		known[block.ID] = known[dominators[block.ID]]
		if preds := incoming[block.ID]; len(preds) == 1 && len(preds[0].From.Succs) == 2 {
			condition := preds[0].From.Terminator().Args[0]
			value, types := tested(condition, definitions)
			if preds[0].Edge == &preds[0].From.Succs[1] {
				types = ^types
			}
			known[block.ID] = &refinement{value: value, types: types, outer: known[block.ID]}
			if value != condition && definitions.Of(condition, ir.OpEqual) != nil {
				known[block.ID].start = block
			}
		}
	}
	return known
}

// tested returns a value, and the types that it has if a condition holds.
func tested(condition *ir.Value, definitions ir.Definitions) (*ir.Value, ir.Type) {
	if test := definitions.Of(condition, ir.OpIsType); test != nil {
		return test.Args[0], test.Mask
	}
	if test := definitions.Of(condition, ir.OpEqual); test != nil {
		for i, arg := range test.Args {
			name, _ := test.Args[1-i].ShortString()
			if call := definitions.Of(arg, ir.OpCall); call != nil && len(call.Args) == 2 && isCalled(call, "type") && ir.TypeNamed(name) != 0 {
				return call.Args[1], ir.TypeNamed(name)
			}
		}
	}
	return condition, ^ir.TypeFalsy
}

// isCalled reports whether a call names its callee so.
func isCalled(call *ir.Instr, name string) bool {
	return len(call.Names) > 0 && call.Names[0].Text == name
}

// rulesOut reports whether a successor of the current block is for a type that is not expected.
func (a *analysis) rulesOut(block *ir.Block) bool {
	r := a.current.refined[block.ID]
	if r == nil || r.start != block || a.current.object.lost {
		return false
	}
	v := a.of(r.value)
	return !v.vague && !v.types.May(r.types)
}

func (r *refinement) apply(operand *ir.Value, v value) value {
	for range maxRefinements {
		if r == nil {
			break
		}
		if r.value == operand {
			if v = v.only(r.types); v.vague && r.types.Is(ir.TypeString|ir.TypeFalsy) {
				v = of(r.types)
			} else if v.vague && r.types == ir.TypeNumber && v.types == 0 {
				v.types = ir.TypeInt
			}
		}
		r = r.outer
	}
	return v
}
