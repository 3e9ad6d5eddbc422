package guess

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
)

// Event returns the name of the metamethod that an operation may call, or "".
func Event(op ir.Op) string {
	switch {
	case op.HasMetamethod():
		return "__" + op.String()
	case op == ir.OpGet || op == ir.OpMethod:
		return "__index"
	case op == ir.OpSet:
		return "__newindex"
	case op == ir.OpCall || op == ir.OpTailCall:
		return "__call"
	default:
		return ""
	}
}

// hint notes what an instruction is likely to meet.
func (a *analysis) hint(in *ir.Instr) {
	in.Hint = ir.Hint{}
	switch {
	case in.Op.HasMetamethod():
		a.hintOperator(in)
	case in.Op == ir.OpGet || in.Op == ir.OpMethod:
		search := lookup{isMethod: in.Op == ir.OpMethod, isDry: true}
		a.get(a.of(in.Args[0]), a.keyOf(in.Args[1]), &search)
		in.Overloaded = search.callsHandler && (!search.foundOwn || search.isProxy)
		in.ByClass = a.hasOwnMetatable(a.of(in.Args[0])) && a.stringLibrary.fields[a.keyOf(in.Args[1]).name] == nil
		in.Inherited, in.Sometimes = search.foundInherited && !search.foundOwn, search.foundOwn
	case in.Op == ir.OpSet:
		a.hintStore(in)
		in.Sometimes = true
	case in.Op == ir.OpCall || in.Op == ir.OpTailCall:
		in.Overloaded = a.of(in.Args[0]).types&^ir.TypeFalsy == ir.TypeTable
	case in.Op == ir.OpNewTable:
		site := a.sites[in]
		in.KeepsSize = !site.lost && !site.grows && !site.gainsItems
	}
	if !in.Overloaded || in.Op == ir.OpConcat && len(in.Args) > 2 {
		return
	}
	if owner := a.of(in.Args[in.HandlerOwner]); owner.types&^ir.TypeFalsy == ir.TypeTable {
		if handler := a.handler(owner, Event(in.Op)); !handler.types.May(ir.TypeTable) {
			in.Handler = describe(handler)
		}
	}
}

// hasOwnMetatable reports whether a value is likely to come from setmetatable(object, { __index = Class }).
// If it cannot be traced, that goes by whether the program does so anywhere.
func (a *analysis) hasOwnMetatable(v value) bool {
	return v.isUntraced() && a.makesOwnMetatables || slices.ContainsFunc(v.objects, func(o *object) bool {
		return o.table != nil && slices.ContainsFunc(o.metatable.objects, func(m *object) bool { return m.table != nil && m.isOwnMetatable })
	})
}

func (a *analysis) hintOperator(in *ir.Instr) {
	for _, arg := range in.Args {
		operand := a.of(arg)
		if operand.types.May(ir.TypeNumber|ir.TypeString) && len(operand.objects) == 0 {
			continue
		}
		handler := a.handler(operand, Event(in.Op))
		in.Overloaded = in.Overloaded || handler.types.May(ir.TypeFunction) && (len(operand.objects) > 0 || in.Op.IsArithmetic())
	}
	if first := a.of(in.Args[0]).types &^ ir.TypeFalsy; in.Op.IsArithmetic() && first != 0 && first.Is(ir.TypeNumber) {
		in.HandlerOwner = len(in.Args) - 1
	}
	in.Sometimes = in.Op == ir.OpEqual
}

func (a *analysis) hintStore(in *ir.Instr) {
	target, k := a.of(in.Args[0]), a.keyOf(in.Args[1])
	var held value
	for _, o := range target.objects {
		if o.table != nil {
			a.add(&held, a.rawGet(o.table, k))
			in.Overloaded = in.Overloaded || a.handler(o.value(), "__newindex").types.May(ir.TypeFunction)
		}
	}
	if target.isUntraced() {
		held.vague = held.vague || !k.isNamed
		a.add(&held, a.byName(k.name))
	}
	in.Scalars = !held.vague && held.types.Is(ir.TypeNumber|ir.TypeBool|ir.TypeNil)
}
