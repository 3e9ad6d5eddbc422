package cgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/neap-lua/neap/lower/ir"
)

// The calling convention of a body: its closure, unless that is static; its
// parameters; the count and array of "..."; and a pointer for each result but the first.

func hasSelf(f *ir.Function) bool { return f.Storage != ir.InStaticData }

// firstResult returns the form of what a body returns, or nil if that is void.
func firstResult(f *ir.Function) *form {
	switch {
	case f.ReturnsPack:
		return valueForm
	case len(f.Returns) == 0:
		return nil
	default:
		return formOf(f.Returns[0])
	}
}

// parameters returns the C type and the name of each parameter of a body.
func parameters(f *ir.Function) (types, names []string) {
	add := func(cType, name string) { types, names = append(types, cType), append(names, name) }
	if hasSelf(f) {
		add("Closure *", "self")
	}
	for _, param := range f.Params {
		add(formOf(param.Type).cType, local(param.Variable, param.ID))
	}
	if f.Varargs != nil {
		add("int ", "extra_count")
		add("const Value *", "extra")
	}
	for i := 1; i < len(f.Returns); i++ {
		add(formOf(f.Returns[i]).cType+"*", fmt.Sprintf("result%d", i))
	}
	return types, names
}

// signature makes a body static if only its thunk calls it, so that the two become one.
func (u *unit) signature(f *ir.Function) string {
	if f.NeedsThunk && !u.isCalled[f] {
		return "static " + signatureOf(f, u.names.function(f))
	}
	return signatureOf(f, u.names.function(f))
}

func signatureOf(f *ir.Function, name string) string {
	result := "void "
	if f.ReturnsPack {
		result = "Results "
	} else if first := firstResult(f); first != nil {
		result = first.cType
	}
	declarations, names := parameters(f)
	for i := range declarations {
		declarations[i] += names[i]
	}
	if len(declarations) == 0 {
		declarations = []string{"void"}
	}
	return result + call(name, declarations...)
}

// context declares the struct of a function's closures, and returns its type.
func (u *unit) context(f *ir.Function) string {
	name := "struct " + u.names.function(f) + "_context"
	fields := ""
	for i, variable := range f.Captures {
		fields += "    Value " + local(variable, i) + ";\n"
	}
	u.declare(name + " {\n    Closure closure;\n" + fields + "};")
	return name
}

// thunk spells the code of a function's closures.
func (u *unit) thunk(f *ir.Function) string {
	if !f.NeedsThunk {
		return "NULL"
	}
	name := u.names.function(f) + "_thunk"
	u.declare("Results " + name + "(Closure *self, int count, const Value *args);")
	return name
}

// info spells the address of a function's description. One that was inlined
// everywhere is described by each unit that shows it in a traceback.
func (u *unit) info(f *ir.Function) string {
	name := u.names.function(f) + "_info"
	if u.defined[f] {
		u.declare("extern const FunctionInfo " + name + ";")
	} else {
		u.declare("static " + u.describe(f, "NULL"))
	}
	return "&" + name
}

func (u *unit) describe(f *ir.Function, code string) string {
	kind, upvalues := "FUNCTION_LUA", "NULL"
	if f.Chunk.Library {
		kind = "FUNCTION_LIBRARY_LUA"
	} else if f.Parent == nil {
		kind = "FUNCTION_MAIN_CHUNK"
	}
	if f.Chunk.SharedUpvalues {
		names := ""
		for _, variable := range f.Captures {
			names += variable.Name + "\x00"
		}
		upvalues = quote(names)
	}
	lastLine, globalName := f.LastLine, "NULL"
	if f.GlobalName != "" {
		globalName = quote(f.GlobalName)
	}
	if f.Parent == nil {
		lastLine = 0
	}
	return fmt.Sprintf("const FunctionInfo %s_info = {\n    %s, %s, %s, %d, %d, %s, %d, %d, %t, %s};", u.names.function(f),
		code, quote(f.Chunk.Source), upvalues, f.Pos.Line, lastLine, kind, len(f.Captures), len(f.Params), f.Varargs != nil, globalName)
}

func (u *unit) function(f *ir.Function) {
	name := u.names.function(f)
	u.declare(u.signature(f) + ";")
	u.printf("\n#line %d %s\n", max(f.Pos.Line, 1), quote(sourceFile(f.Chunk)))
	u.printf("%s\n", u.describe(f, u.thunk(f)))
	if f.Storage == ir.InStaticData {
		u.printf("const Closure %s_closure = {.code = %s, .info = &%[1]s_info};\n", name, u.thunk(f))
	}
	if f.Recursive {
		u.onNewStack(f)
	}
	newBody(u, f).write()
	if f.NeedsThunk {
		u.writeThunk(f)
	}
}

func (u *unit) writeThunk(f *ir.Function) {
	name := u.names.function(f)
	// It all belongs to the function's first line, or a debugger would stop here for the next few.
	statement := func(text string) { u.printf("#line %d\n%s\n", max(f.Pos.Line, 1), text) }
	statement("Results " + name + "_thunk(RT_UNUSED Closure *self, RT_UNUSED int count, RT_UNUSED const Value *args) {")
	if need := u.stackTest(f); need > 0 || mayRunLua(f) && !f.Recursive {
		statement(fmt.Sprintf("    if (RT_UNLIKELY(rt_stack_is_low(%d))) return rt_call_with_stack(%[1]d, self, count, args);", need))
	}
	var args, results []string
	if hasSelf(f) {
		args = append(args, "self")
	}
	for i, param := range f.Params {
		arg := fmt.Sprintf("rt_nth(%d, count, args)", i)
		if param.Owned && mayHoldOthers(param) {
			arg = call("rt_adopt", arg)
		} else if param.Owned {
			arg = call("rt_retain", arg)
		}
		args = append(args, convert(arg, valueForm, formOf(param.Type)))
	}
	if fixed := len(f.Params); f.Varargs != nil && fixed == 0 {
		args = append(args, "count", "args")
	} else if f.Varargs != nil {
		args = append(args, fmt.Sprintf("count > %d ? count - %[1]d : 0, count > %[1]d ? args + %[1]d : args", fixed))
	}
	for i, t := range f.Returns {
		results = append(results, convert(fmt.Sprintf("result%d", i), formOf(t), valueForm))
		if u.printf("    %sresult%d;\n", formOf(t).cType, i); i > 0 {
			args = append(args, fmt.Sprintf("&result%d", i))
		}
	}
	switch {
	case f.ReturnsPack:
		statement("    return " + call(name, args...) + "; }")
	case len(results) == 0:
		statement("    " + call(name, args...) + "; return rt_no_results(); }")
	default:
		statement("    result0 = " + call(name, args...) + "; return " + pack(results) + "; }")
	}
}

// mayHoldOthers reports whether a parameter is likely to keep other objects alive.
func mayHoldOthers(param *ir.Value) bool {
	g := param.Guess
	return g == nil || g.Vague || g.Types.May(ir.TypeTable|ir.TypeFunction|ir.TypeOther)
}

// pack spells owned values as one.
func pack(values []string) string {
	switch len(values) {
	case 0:
		return "rt_no_results()"
	case 1:
		return values[0]
	case 2, 3:
		return call(fmt.Sprintf("rt_results%d", len(values)), values...)
	default:
		return fmt.Sprintf("rt_results_of(%d, (Value[%[1]d]){%[2]s})", len(values), strings.Join(values, ", "))
	}
}

// returnFrom writes the end of a body whose results are in an array.
func (u *unit) returnFrom(f *ir.Function, array string) {
	for i, t := range slices.Backward(f.Returns) {
		target := fmt.Sprintf("*result%d =", i)
		if i == 0 {
			target = "return"
		}
		u.printf("    %s %s;\n", target, convert(fmt.Sprintf("%s[%d]", array, i), valueForm, formOf(t)))
	}
}
