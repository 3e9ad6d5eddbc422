// Package optimise holds the passes that take the IR from lowering to the form
// that the ownership pass and the C back end work on.
//
// The passes see a whole program in static single assignment form, and use two
// kinds of knowledge. Facts (infer.go) are proven, and hold on every run. Guesses
// (package guess) are merely likely: code that relies on one tests it first, and leaves
// for general code when the test fails. So a pass may make a program slower by
// guessing badly, but never wrong.
//
// Every pass leaves each function in ir.Function.Order.
package optimise

import (
	"strings"

	"github.com/neap-lua/neap/lower/ir"
)

// Options describes what lies outside a program.
type Options struct {
	// Open says that code which the compiler cannot see may run.
	Open bool
	// ManyStates says that the code may run in several states, so it has no statics.
	ManyStates bool
	// IgnoresCallers says that inference assumes nothing about what a function is passed.
	IgnoresCallers bool
}

// Program is a program on its way through the passes.
type Program struct {
	*ir.Program
	Options

	// WatchesLifetimes says that weak tables or finalizers may exist, through
	// which the program could see a value go before its scope ends.
	WatchesLifetimes bool
	// NamesLifetimes says that the program's own text may make them.
	NamesLifetimes bool
	// InspectsFrames says that debug.getinfo may hand out any running closure.
	InspectsFrames bool
	// ReadsItsStack says that the program may look at its own stack, where tail calls leave a mark
	// and functions are named after the globals that hold them.
	ReadsItsStack bool
	// Statics counts the variables in static storage.
	Statics int
	// Pristine has the library functions, such as "math.floor", that are never replaced.
	Pristine map[string]bool

	hidesGlobals   bool // the table of globals is only ever indexed with constants
	inliningBudget int  // the instructions that inlining may still add
}

// NewProgram surveys a program as lowering left it.
func NewProgram(source *ir.Program, options Options) *Program {
	p := &Program{Program: source, Options: options, inliningBudget: fastCodeBudget(0) / 2}
	namesFunc := false
	for _, f := range source.Functions() {
		getinfo := map[*ir.Value]bool{}
		for _, in := range f.Instrs() {
			eachString(in, func(text string) {
				p.NamesLifetimes = p.NamesLifetimes || mayNameLifetimeField(text) && !onlyCompares(in)
				namesFunc = namesFunc || text == "func"
				p.ReadsItsStack = p.ReadsItsStack || text == "traceback" || text == "getinfo"
			})
			for i, arg := range in.Args {
				if getinfo[arg] && (i > 0 || !in.IsCall() || mayAskForFunction(in)) {
					p.InspectsFrames = true
				}
			}
			if key, _ := ir.ConstantKey(in); key == "getinfo" && in.Op != ir.OpSet && in.Op != ir.OpInitField {
				getinfo[in.Result()] = true
			}
		}
	}
	p.WatchesLifetimes, p.InspectsFrames = p.NamesLifetimes || p.Open, p.InspectsFrames && namesFunc
	return p
}

// mayNameLifetimeField reports whether a string is "__gc" or "__mode", or the kind
// of piece from which programs build the names of metamethods.
func mayNameLifetimeField(text string) bool {
	return strings.Contains(text, "__gc") || strings.Contains(text, "__mode") ||
		text == "__" || text == "gc" || strings.HasPrefix(text, "__%")
}

// onlyCompares reports whether an instruction looks for its constants, and makes nothing of them.
func onlyCompares(in *ir.Instr) bool {
	return in.Op == ir.OpEqual || in.Op == ir.OpCall && len(in.Names) > 0 && in.Names[0] == ir.Name{Kind: "method", Text: "find"}
}

func mayAskForFunction(call *ir.Instr) bool {
	what, constant := call.Args[len(call.Args)-1].ShortString()
	return !constant || strings.Contains(what, "f")
}

func eachString(in *ir.Instr, visit func(string)) {
	for _, key := range in.Keys {
		visit(key)
	}
	for _, arg := range in.Args {
		if arg.Const != nil {
			visit(arg.Const.Text)
		}
	}
	if in.Data != nil {
		eachDataString(in.Data, visit)
	}
}

func eachDataString(data *ir.TableData, visit func(string)) {
	visitDatum := func(datum ir.Datum) {
		if datum.Table != nil {
			eachDataString(datum.Table, visit)
		}
		visit(datum.Const.Text)
	}
	for _, field := range data.Fields {
		visit(field.Key.Text)
		visitDatum(field.Value)
	}
	for _, item := range data.Items {
		visitDatum(item)
	}
}
