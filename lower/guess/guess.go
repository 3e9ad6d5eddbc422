// Package guess works out what a program's values are likely to be, and which of
// its code is likely to run often.
//
// It is a points-to analysis of the whole program that ignores the order of
// instructions, and has one object for each table constructor and each function.
// Since every guess is tested at run time it may be unsound, and uses that freedom:
// where it loses track of a table it goes by the names of fields, and it skips the
// blocks that run only when an earlier guess has failed.
package guess

import (
	"github.com/neap-lua/neap/lower/ir"
)

// function is the analysis of one function.
type function struct {
	*ir.Function
	object      *object
	definitions ir.Definitions
	values      []value
	packs       map[*ir.Value]*list
	reached     []bool
	refined     []*refinement // by block
	captures    []place
	args        list
	results     list
	callers     readers
	calls       []call // as of its latest run
	enqueued    bool
}

type analysis struct {
	functions map[*ir.Function]*function
	modules   map[string]*function
	plugins   []*function          // the modules that no call names, which a computed name is likely to find
	texts     map[string]*function // the main function of each chunk, by its source code
	cells     map[*ir.Variable]*place
	statics   map[int]*place
	sites     map[*ir.Instr]*object
	data      map[*ir.TableData]*object
	builtins  map[string]*object
	named     map[string]*place // all that any table holds under each name
	strays    map[string]*place // what untraced tables are given under each name

	makesOwnMetatables bool
	isAssigned         map[string]bool // the names that some instruction stores to

	globals, stringLibrary *object
	objects                int
	lostFunctions          []*function

	queue   []*function
	current *function
	block   *ir.Block
	changed bool
}

// Program sets the Guess of each value and the Hint of each instruction that is
// likely to run, and returns how often each function is expected to be called.
// If open is set, code that cannot be seen may call what the program offers.
func Program(program *ir.Program, open bool) Frequencies {
	a := &analysis{
		functions: map[*ir.Function]*function{}, modules: map[string]*function{}, texts: map[string]*function{}, cells: map[*ir.Variable]*place{},
		statics: map[int]*place{}, sites: map[*ir.Instr]*object{}, data: map[*ir.TableData]*object{},
		builtins: map[string]*object{}, named: map[string]*place{}, strays: map[string]*place{},
		isAssigned: map[string]bool{},
	}
	a.openLibraries()
	var functions []*function
	isNamed := map[string]bool{}
	for _, f := range program.Functions() {
		definitions := f.Definitions()
		state := &function{
			Function: f, definitions: definitions, object: a.newObject(), values: make([]value, f.NumValues), packs: map[*ir.Value]*list{},
			reached: make([]bool, len(f.Blocks)), refined: refinements(f, definitions), captures: make([]place, len(f.Captures)),
		}
		state.object.function, a.functions[f] = state, state
		functions = append(functions, state)
		for _, in := range f.Instrs() {
			if in.Op == ir.OpSet && in.Args[1].Const != nil {
				a.isAssigned[in.Args[1].Const.Text] = true
			} else if in.IsCall() && len(in.Args) == 2 && in.Args[1].Const != nil && isCalled(in, "require") {
				isNamed[in.Args[1].Const.Text] = true
			}
		}
	}
	for _, chunk := range program.Chunks() {
		main := a.functions[chunk.Functions[0]]
		a.modules[chunk.Module], a.texts[chunk.Text] = main, main
		if chunk.Module != "" && !isNamed[chunk.Module] {
			a.plugins = append(a.plugins, main)
		}
		a.enter(main, anyNumberOf(of(ir.TypeString)))
	}
	a.solve()
	for _, chunk := range program.Modules {
		if main := a.modules[chunk.Module]; open || len(main.callers) == 0 {
			a.loseAll(a.all(main.results))
		}
	}
	if open {
		a.lose(a.globals)
	}
	a.solve()
	for _, f := range functions {
		a.publish(f)
	}
	return estimate(functions)
}

func (a *analysis) solve() {
	for len(a.queue) > 0 || len(a.lostFunctions) > 0 {
		for len(a.queue) > 0 {
			f := a.queue[0]
			a.queue, f.enqueued = a.queue[1:], false
			a.run(f)
		}
		// The callers that can be seen are taken to be typical of those that cannot.
		lost := a.lostFunctions
		a.lostFunctions = nil
		for _, f := range lost {
			if !f.args.exists {
				a.enter(f, anyNumberOf(unknown))
			}
		}
	}
}

func (a *analysis) newObject() *object {
	a.objects++
	return &object{number: a.objects}
}

func (a *analysis) enqueue(f *function) {
	if f != nil && !f.enqueued {
		f.enqueued = true
		a.queue = append(a.queue, f)
	}
}

func (a *analysis) enter(f *function, args list) {
	if a.addList(&f.args, args) {
		a.enqueue(f)
	}
}

func (a *analysis) loseAll(v value) {
	for _, o := range v.objects {
		a.lose(o)
	}
}

func (a *analysis) lose(o *object) {
	if o.lost {
		return
	}
	o.lost = true
	switch {
	case o.function != nil:
		a.lostFunctions = append(a.lostFunctions, o.function)
		if o.function.args.exists {
			a.enqueue(o.function)
		}
		a.loseAll(a.all(o.function.results))
	case o.table != nil:
		a.loseTable(o.table)
	}
}

func (a *analysis) of(operand *ir.Value) value {
	switch c := operand.Const; {
	case c == nil:
		return a.current.refined[a.block.ID].apply(operand, a.current.values[operand.ID])
	case c.Kind == ir.ConstClosure:
		return a.functions[c.Function].object.value()
	case c.Kind == ir.ConstBuiltin:
		return a.builtins[c.Text].value()
	default:
		return ofConstant(operand)
	}
}

func (a *analysis) packOf(operand *ir.Value) list {
	if !operand.Type.May(ir.TypePack) {
		return listOf(a.of(operand))
	}
	if pack := a.current.packs[operand]; pack != nil {
		return *pack
	}
	return list{}
}

// listFrom returns an instruction's arguments, from one on.
func (a *analysis) listFrom(in *ir.Instr, start int) list {
	values := listOf()
	if in.Spread {
		values = a.packOf(in.Args[len(in.Args)-1])
	}
	fixed := make([]value, len(in.Fixed())-start)
	for i := range fixed {
		fixed[i] = a.of(in.Args[start+i])
	}
	return values.prefixed(fixed...)
}

func (a *analysis) define(result *ir.Value, v value) {
	if !result.Type.May(ir.TypeTable | ir.TypeFunction | ir.TypeString) {
		v.vague = v.vague && result.Type&(result.Type-1) != 0
	}
	if result.Type&(result.Type-1) == 0 && !v.isInfinite {
		v.types |= result.Type
	}
	a.changed = a.add(&a.current.values[result.ID], v.only(result.Type|ir.TypeFunction)) || a.changed
}

func (a *analysis) definePack(result *ir.Value, values list) {
	if !result.Type.May(ir.TypePack) {
		a.define(result, values.at(0))
		return
	}
	if a.current.packs[result] == nil {
		a.current.packs[result] = &list{}
	}
	a.changed = a.addList(a.current.packs[result], values) || a.changed
}

func (a *analysis) defineResults(in *ir.Instr, values list) {
	for i, result := range in.Results {
		if in.Open {
			a.definePack(result, values)
		} else {
			a.define(result, values.at(i))
		}
	}
}

func (a *analysis) run(f *function) {
	a.current = f
	a.define(f.Self, f.object.value())
	for i, param := range f.Params {
		a.define(param, f.args.at(i))
	}
	if f.Varargs != nil {
		a.definePack(f.Varargs, f.args.after(len(f.Params)))
	}
	f.reached[0] = true
	for again := true; again; {
		again, f.calls = false, f.calls[:0]
		for _, a.block = range f.Blocks {
			if !f.reached[a.block.ID] {
				continue
			}
			for _, in := range a.block.Instrs {
				a.transfer(in)
			}
			for _, edge := range a.block.Succs {
				again = !edge.To.Cold && !a.rulesOut(edge.To) && a.follow(edge) && edge.To.ID <= a.block.ID || again
			}
		}
	}
}

func (a *analysis) follow(edge ir.Edge) (changed bool) {
	a.changed = !a.current.reached[edge.To.ID]
	a.current.reached[edge.To.ID] = true
	for i, arg := range edge.Args {
		a.definePack(edge.To.Params[i], a.packOf(arg))
	}
	return a.changed
}

func (a *analysis) publish(f *function) {
	set := func(values []*ir.Value) {
		for _, v := range values {
			if pack := f.packs[v]; pack != nil {
				v.Guess = describe(pack.at(0))
				v.Guess.Single = pack.fewest == 1 && pack.most == 1
			} else {
				v.Guess = describe(f.values[v.ID])
			}
		}
	}
	a.current = f
	set(f.Inputs())
	for _, block := range f.Blocks {
		a.block = block
		set(block.Params)
		for _, edge := range block.Succs {
			edge.To.Cold = edge.To.Cold || f.reached[block.ID] && f.IsHot(edge.To) && a.rulesOut(edge.To)
		}
		for _, in := range block.Instrs {
			set(in.Results)
			if f.reached[block.ID] {
				a.hint(in)
			}
		}
	}
}

func describe(v value) *ir.Guess {
	isMostlyInt := v.isInfinite && v.types&ir.TypeNumber == ir.TypeInt
	if v.isInfinite {
		v.types |= ir.TypeFloat
	}
	guess := &ir.Guess{MostlyInt: isMostlyInt, Types: v.types, Vague: v.vague || v.types == 0, Shape: commonShape(v)}
	for _, o := range v.objects {
		switch {
		case o.function != nil:
			guess.Functions = append(guess.Functions, o.function.Function)
		case o.builtin != nil:
			guess.Builtins = append(guess.Builtins, o.builtin.symbol)
		}
	}
	return guess
}
