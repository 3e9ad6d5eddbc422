package guess

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
)

func (a *analysis) transfer(in *ir.Instr) {
	switch in.Op {
	case ir.OpCall, ir.OpIterate:
		a.defineResults(in, a.callAt(in))
	case ir.OpTailCall:
		a.give(a.callAt(in))
	case ir.OpReturn:
		a.give(a.listFrom(in, 0))
	case ir.OpPack:
		a.definePack(in.Result(), a.listFrom(in, 0))
	case ir.OpUnpack:
		a.defineResults(in, a.packOf(in.Args[0]))
	case ir.OpNarrow:
		narrowed := a.packOf(in.Args[0]).at(0)
		if in.Function != nil {
			narrowed = a.functions[in.Function].object.value()
		}
		a.define(in.Result(), narrowed)
	case ir.OpClosure:
		made := a.functions[in.Function]
		for i, arg := range in.Args {
			a.store(&made.captures[i], a.of(arg))
		}
		a.define(in.Result(), made.object.value())
	case ir.OpCapture, ir.OpCellGet, ir.OpStaticGet:
		a.define(in.Result(), a.load(a.variable(in)))
	case ir.OpNewCell, ir.OpCaptureSet, ir.OpCellSet, ir.OpStaticSet:
		a.store(a.variable(in), a.of(in.Args[len(in.Args)-1]))
	case ir.OpGlobals:
		a.define(in.Result(), a.globals.value())
	case ir.OpNewTable, ir.OpDataTable:
		a.define(in.Result(), a.construct(in).value())
	case ir.OpGet, ir.OpMethod:
		a.define(in.Result(), a.get(a.of(in.Args[0]), a.keyOf(in.Args[1]), &lookup{isMethod: in.Op == ir.OpMethod}))
	case ir.OpSet, ir.OpInitField:
		a.set(a.of(in.Args[0]), a.keyOf(in.Args[1]), a.of(in.Args[2]), in.Op == ir.OpInitField)
	case ir.OpInitItems:
		a.set(a.of(in.Args[0]), indexKey, a.all(a.listFrom(in, 1)), true)
	case ir.OpForPrepare, ir.OpForStep:
		index := of(arithmetic(ir.OpAdd, a.of(in.Args[0]), a.of(in.Args[2])))
		a.defineResults(in, listOf(of(ir.TypeBool), index, index, index))
	case ir.OpPrimitive:
		if in.Primitive == primitive.Handler {
			a.define(in.Result(), a.handler(a.of(in.Args[0]), in.Keys[0]))
		} else if len(in.Results) > 0 {
			a.define(in.Result(), of(in.Mask))
		}
	default:
		if in.Op.HasMetamethod() {
			a.define(in.Result(), a.operate(in, Event(in.Op)))
		} else if len(in.Results) > 0 {
			a.define(in.Result(), of(ir.TypeBool))
		}
	}
}

func (a *analysis) variable(in *ir.Instr) *place {
	switch in.Op {
	case ir.OpCapture, ir.OpCaptureSet:
		return &a.functions[in.Function].captures[in.Index]
	case ir.OpStaticGet, ir.OpStaticSet:
		return placeIn(a.statics, in.Index)
	default:
		cell := placeIn(a.cells, in.Variable)
		if in.Variable.Owner == nil {
			a.store(cell, a.globals.value())
		}
		return cell
	}
}

func (a *analysis) give(results list) {
	f := a.current
	if f.object.lost {
		a.loseAll(a.all(results))
	}
	if a.addList(&f.results, results) {
		for _, caller := range f.callers {
			a.enqueue(caller)
		}
	}
}

func (a *analysis) callAt(in *ir.Instr) list {
	callee, args := a.of(in.Args[0]), a.listFrom(in, 1)
	method := a.current.definitions.Of(a.current.definitions.Root(in.Args[0]), ir.OpMethod)
	if method == nil || len(callee.objects) == 0 || len(args.at(0).objects) < 2 {
		return a.call(callee, args, invocation{at: in, weight: 1})
	}
	var results list
	receivers := a.receiversByMethod(args.at(0), a.keyOf(method.Args[1]))
	for _, o := range callee.objects {
		self := args.at(0)
		self.objects = receivers[o]
		how := invocation{at: in, weight: 1 / float64(len(callee.objects))}
		a.addList(&results, a.call(o.value(), args.after(1).prefixed(self), how))
	}
	return results
}

// receiversByMethod sorts objects by what they find under a key, so that the method of one
// class is not taken to meet the objects of another.
func (a *analysis) receiversByMethod(receiver value, name key) map[*object][]*object {
	receivers := map[*object][]*object{}
	for _, o := range receiver.objects {
		for _, method := range a.get(o.value(), name, &lookup{isMethod: true}).objects {
			receivers[method] = append(receivers[method], o)
		}
	}
	return receivers
}

// invocation is where a call comes from.
type invocation struct {
	at     *ir.Instr // nil unless the call is an instruction
	weight float64   // calls each time the current block runs
	nested int       // in __call metamethods and builtins
}

const maxNesting = 3

func (a *analysis) call(callee value, args list, how invocation) list {
	var results list
	if !args.exists || how.nested > maxNesting {
		return results
	}
	how.weight /= float64(max(1, len(callee.objects)))
	for _, o := range callee.objects {
		switch {
		case o.function != nil:
			a.enter(o.function, args)
			a.addList(&results, a.resultsOf(o.function))
			a.current.calls = append(a.current.calls, call{o.function, a.block, how.weight})
		case o.builtin != nil:
			a.addList(&results, o.builtin.apply(a, args, how))
		default:
			how := invocation{weight: how.weight, nested: how.nested + 1}
			a.addList(&results, a.call(a.handler(o.value(), "__call"), args.prefixed(o.value()), how))
		}
	}
	if callee.isUntraced() && len(callee.objects) == 0 {
		a.loseAll(a.all(args))
		a.addList(&results, anyNumberOf(unknown))
	}
	return results
}

func (a *analysis) resultsOf(f *function) list {
	if !slices.Contains(f.callers, a.current) {
		f.callers = append(f.callers, a.current)
	}
	return f.results
}

func (a *analysis) operate(in *ir.Instr, event string) value {
	x, y := a.of(in.Args[0]), a.of(in.Args[len(in.Args)-1])
	var result value
	for i, operand := range []value{x, y} {
		if handler := a.handler(operand.only(ir.TypeTable), event); len(handler.objects) > 0 && (i == 0 || x.types != ir.TypeTable) {
			a.add(&result, a.call(handler, listOf(x, y), invocation{weight: 1}).at(0))
		}
	}
	switch in.Op {
	case ir.OpEqual, ir.OpLess, ir.OpLessEqual:
		return of(ir.TypeBool)
	case ir.OpLength:
		result.types |= ir.TypeInt
	case ir.OpConcat:
		result.types |= ir.TypeString
	default:
		result.types |= arithmetic(in.Op, x, y)
		result.isInfinite = result.isInfinite || x.isInfinite || y.isInfinite
	}
	return result
}

// arithmetic returns the kinds of number that an operator is likely to give.
func arithmetic(op ir.Op, x, y value) ir.Type {
	kind := func(v value) ir.Type {
		if v.types.May(ir.TypeNumber) || !v.vague && v.types != ir.TypeString {
			return v.types & ir.TypeNumber
		}
		return ir.TypeNumber
	}
	left, right := kind(x), kind(y)
	// An unknown that meets an integer is most often one too.
	if left == ir.TypeInt && !y.types.May(ir.TypeFloat) && right != 0 || right == ir.TypeInt && !x.types.May(ir.TypeFloat) && left != 0 {
		left, right = ir.TypeInt, ir.TypeInt
	}
	if left == 0 || right == 0 {
		return 0
	}
	return ir.ArithmeticType(op, left, right)
}
