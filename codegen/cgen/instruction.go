package cgen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/neap-lua/neap/lower/ir"
)

// assign gives a result the value of an expression, which is evaluated even if it is not used.
func (b *body) assign(result *ir.Value, expression string, from *form) {
	if b.used[result.ID] {
		b.emit("%s = %s;", local(result.Variable, result.ID), convert(expression, from, formOf(result.Type)))
	} else {
		b.emit("(void)(%s);", expression)
	}
}

func (b *body) instruction() {
	switch in := b.in; in.Op {
	case ir.OpPrimitive:
		b.primitive()
	case ir.OpCall:
		b.call()
	case ir.OpPack:
		b.pack()
	case ir.OpReturn:
		b.giveResults()
	case ir.OpNot:
		b.assign(in.Result(), "!"+b.truthy(in.Args[0]), boolForm)
	case ir.OpIsType:
		b.assign(in.Result(), b.isType(in.Args[0], in.Mask), boolForm)
	case ir.OpIsFunction:
		test := call("rt_is_closure_of", b.boxed(in.Args[0]), b.info(in.Function))
		if in.Function.Storage == ir.InStaticData {
			test = call("rt_is_same", b.boxed(in.Args[0]), b.boxed(ir.Const(ir.Constant{Kind: ir.ConstClosure, Function: in.Function})))
		}
		b.assign(in.Result(), test, boolForm)
	case ir.OpNarrow:
		b.assign(in.Result(), b.operand(in.Args[0], formOf(in.Result().Type)), formOf(in.Result().Type))
	case ir.OpNewTable:
		b.newTable()
	case ir.OpDataTable:
		b.assign(in.Result(), call("rt_data_table", b.dataTable(in.Data)...), tableForm)
	case ir.OpNewCell:
		b.newCell()
	case ir.OpClosure:
		b.newClosure()
	case ir.OpCellGet, ir.OpCapture, ir.OpStaticGet:
		b.assign(in.Result(), call("rt_load", b.place()), valueForm)
	case ir.OpCellSet, ir.OpCaptureSet, ir.OpStaticSet:
		b.store()
	case ir.OpRetain, ir.OpRelease:
		b.count()
	case ir.OpUnreachable:
		b.emit("RT_UNREACHABLE();")
	case ir.OpJump, ir.OpBranch:
	default:
		panic("cgen: no primitive was selected for " + in.String())
	}
}

func (b *body) count() {
	value, verb := b.in.Args[0], "rt_"+b.in.Op.String()
	switch form := formOf(value.Type); {
	case len(b.in.Spent) > 0 && b.frame.isTakeable(value):
		b.emit("%s(rt_load(&%sframe.slots[%d]));", b.inlineIfHot(verb), b.scope, b.frame.slots[value])
	case value.Type == ir.TypeSlot:
		b.emit("rt_release(rt_load(%s));", b.operand(value, form))
	case form != valueForm && (b.isHot() || b.in.Op == ir.OpRetain):
		b.emit("%s_object(%s);", verb, b.operand(value, form))
	default:
		b.emit("%s(%s);", b.inlineIfHot(verb), b.boxed(value))
	}
}

// place spells the address of the variable that an instruction loads or stores.
func (b *body) place() string {
	switch in := b.in; {
	case in.Op == ir.OpStaticGet || in.Op == ir.OpStaticSet:
		b.declare("extern Value rt_statics[];")
		name := ""
		if in.Variable != nil {
			name = " " + comment(in.Variable.Name)
		}
		return fmt.Sprintf("&rt_statics[%d%s]", in.Index, name)
	case (in.Op == ir.OpCapture || in.Op == ir.OpCaptureSet) && in.Args[0] == b.f.Self && b.parts == nil:
		return "&context->" + local(b.f.Captures[in.Index], in.Index)
	case in.Op == ir.OpCapture || in.Op == ir.OpCaptureSet:
		return b.field(in.Function, in.Index, b.closure(in.Args[0]))
	case in.Args[0].Type == ir.TypeSlot:
		return b.operand(in.Args[0], forms[ir.TypeSlot])
	default:
		return "&" + b.operand(in.Args[0], forms[ir.TypeCell]) + "->value"
	}
}

func (b *body) field(f *ir.Function, index int, closure string) string {
	return fmt.Sprintf("&((%s *)%s)->%s", b.context(f), closure, local(f.Captures[index], index))
}

func (b *body) store() {
	in := b.in
	value := in.Args[len(in.Args)-1]
	switch form := formOf(in.Mask); {
	case in.Mask.May(ir.TypeCounted) && !in.Initialises:
		b.emit("rt_replace(%s, %s);", b.place(), b.boxed(value))
	case (form == intForm || form == floatForm) && !in.Initialises: // the tag never changes
		b.emit("rt_put_%s(%s, %s);", form.member, b.place(), b.operand(value, form))
	default:
		b.emit("rt_put(%s, %s);", b.place(), b.boxed(value))
	}
}

// inlineIfHot names an inline function of the runtime, or in rare code its compact twin.
func (b *body) inlineIfHot(function string) string {
	if b.isHot() {
		return function
	}
	return function + "_cold"
}

func (b *body) newTable() {
	in := b.in
	slots, items := in.Args[:len(in.Keys)], in.Args[len(in.Keys):]
	shape := "NULL"
	if len(slots) > 0 {
		shape = b.shape(in.Keys)
	}
	b.used[in.Result().ID] = true
	args := []string{shape, strconv.Itoa(len(slots)), strconv.Itoa(len(items))}
	made := call(b.inlineIfHot("rt_new_table"), args...)
	if b.isHot() && !in.KeepsSize {
		made = call("rt_new_table_at", append([]string{fmt.Sprintf("&data.tables[%d]", b.tableSites)}, args...)...)
		b.tableSites++
	}
	b.assign(in.Result(), made, tableForm)
	table := b.operand(in.Result(), tableForm)
	for i, value := range slots {
		b.emit("rt_put(&rt_table_slots(%s)[%d], %s);", table, i, b.boxed(value))
	}
	for i, value := range items {
		b.emit("rt_put(&rt_table_items(%s)[%d], %s);", table, i, b.boxed(value))
	}
	if len(items) > 0 {
		b.emit("rt_table_set_length(%s, %d);", table, len(items))
	}
}

func (b *body) newCell() {
	cell, content := b.in.Result(), b.boxed(b.in.Args[0])
	if cell.Type != ir.TypeSlot {
		b.assign(cell, call(b.inlineIfHot("rt_new_cell"), content), forms[ir.TypeCell])
		return
	}
	var place string
	if slot, inFrame := b.frame.slots[cell]; inFrame {
		place = fmt.Sprintf("%sframe.slots[%d]", b.scope, slot)
	} else {
		place = b.lasting("Value", fmt.Sprintf("cell%d", cell.ID))
	}
	b.emit("rt_put(&%s, %s);", place, content)
	b.assign(cell, "&"+place, forms[ir.TypeSlot])
}

func (b *body) newClosure() {
	f, result := b.in.Function, b.in.Result()
	made := call(b.inlineIfHot("rt_new_closure"), b.info(f), b.thunk(f), strconv.Itoa(len(f.Captures)))
	if f.Storage == ir.OnStack {
		name := b.lasting(b.context(f), fmt.Sprintf("context%d", result.ID))
		b.contexts = append(b.contexts, f)
		made = call("rt_stack_closure", "&"+name+".closure", b.info(f), b.thunk(f))
	}
	b.used[result.ID] = true
	b.assign(result, made, formOf(f.ClosureType()))
	for i, value := range b.in.Args {
		b.emit("rt_put(%s, %s);", b.field(f, i, b.closure(result)), b.boxed(value))
	}
}

func (b *body) giveResults() {
	results, text := b.in.Args, ""
	if b.parts != nil {
		b.emit("%sreturn -1;", b.carry(results))
		return
	}
	if b.isLinked {
		text = "rt_leave(&frame.record); "
	}
	for i := 1; i < len(results); i++ {
		text += fmt.Sprintf("*result%d = %s; ", i, b.operand(results[i], formOf(b.f.Returns[i])))
	}
	if len(results) > 0 {
		b.emit("%sreturn %s;", text, b.operand(results[0], firstResult(b.f)))
	} else {
		b.emit("%sreturn;", text)
	}
}

// list stores values in the array args, and spells their count and that array.
func (b *body) list(values []*ir.Value) string {
	if len(values) == 0 {
		return "0, NULL"
	}
	stores := make([]string, len(values))
	for i, value := range values {
		stores[i] = fmt.Sprintf("rt_put(&args[%d], %s);", i, b.boxed(value))
	}
	b.emit("%s", strings.Join(stores, " "))
	b.argCount = max(b.argCount, len(values))
	return fmt.Sprintf("%d, args", len(values))
}

// spread spells the count and array of the instruction's last argument, a pack.
func (b *body) spread() string {
	value := b.in.Args[len(b.in.Args)-1]
	switch {
	case value == b.f.Varargs:
		return b.scope + "extra_count, " + b.scope + "extra"
	case value.Const != nil || formOf(value.Type) != valueForm:
		return fmt.Sprintf("1, (Value[1]){%s}", b.boxed(value))
	default:
		// A copy, since a variable whose address is taken cannot stay in registers.
		name := fmt.Sprintf("spread%d", len(b.locals))
		b.locals = append(b.locals, "Results "+name)
		b.emit("rt_put(&%s, %s);", name, b.boxed(value))
		return fmt.Sprintf("rt_results_count(&%s), rt_results_items(&%[1]s)", name)
	}
}

func (b *body) pack() {
	in := b.in
	if in.Spread && len(in.Args) == 2 && in.Args[1] != b.f.Varargs && b.isHot() {
		b.assign(in.Result(), call("rt_results_after", b.boxed(in.Args[0]), b.boxed(in.Args[1])), valueForm)
		return
	}
	if in.Spread {
		b.assign(in.Result(), call("rt_results", b.list(in.Fixed()), b.spread()), valueForm)
		return
	}
	values := make([]string, len(in.Args))
	for i, arg := range in.Args {
		values[i] = b.boxed(arg)
	}
	b.assign(in.Result(), pack(values), valueForm)
}
