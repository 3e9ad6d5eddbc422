package cgen

import (
	"fmt"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
)

// output is a result that a callee gives through a pointer.
type output struct {
	result *ir.Value
	name   string
	form   *form
}

// newOutput declares a variable for a callee to fill, so that the result's own can stay in registers.
func (b *body) newOutput(result *ir.Value, form *form) output {
	name := fmt.Sprintf("out%d", result.ID)
	b.locals = append(b.locals, form.cType+name)
	return output{result, name, form}
}

// finishCall evaluates a call whose value, in a form, is the first result unless the form is nil.
func (b *body) finishCall(expression string, form *form, outputs []output) {
	if form == nil || len(b.in.Results) == 0 {
		b.emit("%s;", expression)
	} else {
		b.assign(b.in.Result(), expression, form)
	}
	for _, out := range outputs {
		if out.form == valueForm {
			out.name = "rt_load(&" + out.name + ")"
		}
		b.assign(out.result, out.name, out.form)
	}
}

func (b *body) primitive() {
	in, p := b.in, primitive.Named(b.in.Primitive)
	var args []string
	var outputs []output
	operands := in.Args
	for _, param := range p.Params {
		var arg string
		switch param.Kind {
		case primitive.List:
			if in.Spread {
				arg = b.spread()
			} else {
				arg = b.list(operands)
			}
		case primitive.FieldCache:
			arg = b.cache("fields", &b.fields, in.Keys[0])
		case primitive.MethodCache:
			arg = b.cache("methods", &b.methods, in.Keys[0])
		case primitive.Shape:
			arg = b.shape(in.Keys)
		case primitive.Output:
			outputs = append(outputs, b.newOutput(in.Results[len(outputs)+1], valueForm))
			arg = "&" + outputs[len(outputs)-1].name
		case primitive.Float:
			arg, operands = b.number(operands[0]), operands[1:]
		default:
			arg, operands = b.operand(operands[0], kindForms[param.Kind]), operands[1:]
		}
		args = append(args, arg)
	}
	b.finishCall(call(p.Name, args...), kindForms[p.Result.Kind], outputs)
}

func (b *body) call() {
	in := b.in
	if in.Callee != nil {
		b.directCall()
		return
	}
	function, args := "rt_invoke", []string{b.boxed(in.Args[0])}
	if in.Unsettled {
		function = "rt_tail_call"
	}
	if fixed := in.Fixed()[1:]; len(fixed) > 0 || !in.Spread {
		args = append(args, b.list(fixed))
	}
	if in.Spread {
		args = append(args, b.spread())
	}
	switch {
	case len(args) == 3:
		function += "_spread"
	case !b.isHot() && !in.Unsettled && !in.Open && len(in.Results) == 0:
		b.emit("%s;", call("rt_call_for_effect", args...))
		return
	case !b.isHot() && !in.Unsettled && !in.Open && len(in.Results) == 1:
		b.assign(in.Result(), call("rt_call_for_value", args...), valueForm)
		return
	}
	b.takeResults(call(function, args...))
}

// takeResults gives the instruction's results from an expression of the type Results.
func (b *body) takeResults(results string) {
	switch in := b.in; {
	case in.Unsettled:
		b.assign(in.Result(), results, valueForm)
	case in.Open:
		b.assign(in.Result(), call("rt_settle", results), valueForm)
	case len(in.Results) == 0:
		b.emit("rt_discard(%s);", results)
	case len(in.Results) == 1:
		b.assign(in.Result(), call("rt_first", results), valueForm)
	default:
		take := "rt_take_slow"
		if b.isHot() {
			take = "rt_take"
		}
		b.argCount = max(b.argCount, len(in.Results))
		b.emit("%s(%s, %d, args);", take, results, len(in.Results))
		for i, result := range in.Results {
			b.assign(result, fmt.Sprintf("rt_load(&args[%d])", i), valueForm)
		}
	}
}

func (b *body) directCall() {
	in, callee := b.in, b.in.Callee
	b.declare(b.signature(callee) + ";")
	var args []string
	if hasSelf(callee) {
		args = append(args, b.closure(in.Args[0]))
	}
	given := in.Args[1:]
	for _, param := range callee.Params {
		arg := ir.Nil()
		if len(given) > 0 {
			arg, given = given[0], given[1:]
		}
		args = append(args, b.operand(arg, formOf(param.Type)))
	}
	if callee.Varargs != nil {
		args = append(args, b.list(given))
	}
	if callee.ReturnsPack {
		b.takeResults(call(b.names.function(callee), args...))
		return
	}
	var outputs []output
	for i := 1; i < len(callee.Returns); i++ {
		outputs = append(outputs, b.newOutput(in.Results[i], formOf(callee.Returns[i])))
		args = append(args, "&"+outputs[i-1].name)
	}
	b.finishCall(call(b.names.function(callee), args...), firstResult(callee), outputs)
}
