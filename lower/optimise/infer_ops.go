package optimise

import (
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
)

// transfer applies one instruction, and reports whether control can pass it.
func (n *inference) transfer(in *ir.Instr) bool {
	switch in.Op {
	case ir.OpCall, ir.OpIterate:
		return n.transferCall(in)
	case ir.OpTailCall:
		n.transferTailCall(in)
	case ir.OpReturn:
		results := make([]fact, len(in.Args))
		for i, arg := range in.Args {
			results[i] = n.of(arg)
		}
		if in.Spread {
			n.loseResults(n.current)
		}
		n.give(results, len(in.Fixed()), in.Spread)
	case ir.OpNarrow:
		narrowed := n.of(in.Args[0])
		narrowed.types &= in.Mask
		if in.Function != nil {
			narrowed = fact{narrowed.types & in.Function.ClosureType(), in.Function}
		}
		n.define(in.Result(), narrowed)
		return narrowed.types != 0
	case ir.OpClosure:
		for i, arg := range in.Args {
			n.store(&n.summaries[in.Function].captures[i], n.of(arg))
		}
		n.define(in.Result(), fact{in.Function.ClosureType(), in.Function})
	case ir.OpCapture:
		field := fact{types: cellType(in.Variable)}
		if in.Variable.Mode != ir.CaptureCell && in.Variable.Mode != ir.CaptureStackCell {
			field = n.load(&n.summaries[in.Function].captures[in.Index])
		}
		n.define(in.Result(), field)
		return field.types != 0
	case ir.OpCaptureSet:
		n.store(&n.summaries[in.Function].captures[in.Index], n.of(in.Args[1]))
	case ir.OpNewCell:
		n.store(n.cell(in.Variable), n.of(in.Args[0]))
		n.define(in.Result(), fact{types: cellType(in.Variable)})
		in.Mask = n.load(n.cell(in.Variable)).types
	case ir.OpCellSet:
		n.store(n.cell(in.Variable), n.of(in.Args[1]))
		in.Mask = n.load(n.cell(in.Variable)).types
	case ir.OpCellGet:
		return n.defineLoaded(in, n.cell(in.Variable))
	case ir.OpStaticSet:
		n.store(&n.statics[in.Index], n.of(in.Args[0]))
		in.Mask = n.load(&n.statics[in.Index]).types
	case ir.OpStaticGet:
		return n.defineLoaded(in, &n.statics[in.Index])
	case ir.OpIsFunction:
		n.define(in.Result(), fact{types: isFunctionType(n.of(in.Args[0]), in.Function)})
	default:
		n.transferPlain(in)
	}
	if in.Op == ir.OpCaptureSet {
		in.Mask = n.load(&n.summaries[in.Function].captures[in.Index]).types
	}
	return true
}

func cellType(variable *ir.Variable) ir.Type {
	if variable.Mode == ir.CaptureStackCell {
		return ir.TypeSlot
	}
	return ir.TypeCell
}

func (n *inference) defineLoaded(in *ir.Instr, from *place) bool {
	loaded := n.load(from)
	n.define(in.Result(), loaded)
	return loaded.types != 0
}

func (n *inference) transferCall(in *ir.Instr) bool {
	callee := n.call(in)
	if callee != nil && !callee.returns {
		return false
	}
	for i, result := range in.Results {
		outcome := anything
		if callee != nil {
			outcome = n.result(callee, i)
		}
		if in.Open && (callee == nil || callee.fewest != 1 || callee.most != 1) {
			outcome = fact{types: ir.TypeAny | ir.TypePack}
			if callee != nil {
				n.loseResults(callee)
			}
		}
		n.define(result, outcome)
	}
	return true
}

func (n *inference) transferTailCall(in *ir.Instr) {
	callee := n.call(in)
	switch {
	case callee == nil:
		n.give(nil, 0, true)
	case callee.returns:
		results := make([]fact, callee.most)
		for i := range results {
			results[i] = n.load(callee.results[i])
		}
		n.give(results, callee.fewest, false)
	}
}

// transferPlain applies an instruction whose results follow from the types of its
// arguments alone.
func (n *inference) transferPlain(in *ir.Instr) {
	var buffer [4]ir.Type
	args := buffer[:0]
	for _, arg := range in.Args {
		args = append(args, n.of(arg).types)
		if in.Op != ir.OpKeep && in.Op != ir.OpIsType && in.Op != ir.OpBranch && in.Op != ir.OpNot {
			n.expose(n.of(arg).code)
		}
	}
	for i, result := range in.Results {
		n.define(result, fact{types: primitive.ResultType(in, args, i)})
	}
}

func isFunctionType(value fact, code *ir.Function) ir.Type {
	switch {
	case !value.types.May(ir.TypeFunction) || value.code != nil && value.code != code:
		return ir.TypeFalse
	case value.code == code && value.types.Is(ir.TypeFunction):
		return ir.TypeTrue
	default:
		return ir.TypeBool
	}
}
