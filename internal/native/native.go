// Package native runs the passes that take a lowered program to C.
package native

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/neap-lua/neap/codegen/cgen"
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/optimise"
	"github.com/neap-lua/neap/ownership"
)

// Options say how to compile.
type Options struct {
	Optimise   bool     // false runs only the required passes
	Disabled   []string // optional passes to leave out
	ManyStates bool     // the code may run in several states
	Open       bool     // code that the compiler cannot see may run
}

// compilation is a program on its way through the passes.
type compilation struct {
	*optimise.Program
	options Options
	escapes *ownership.Escapes
}

type pass struct {
	name     string
	required bool
	run      func(*compilation)
}

func on(run func(*optimise.Program)) func(*compilation) {
	return func(c *compilation) { run(c.Program) }
}

// passes is the whole pipeline. A name that stands twice switches both off.
var passes = []pass{
	{"lifetimes", true, on(optimise.SettleLifetimes)},
	{"ssa", true, on(optimise.BuildSSA)},
	{"libraries", false, on(optimise.ResolveLibraries)},
	{"infer", false, on(optimise.Infer)},
	{"captures", false, on(optimise.EraseCaptures)},
	{"loops", false, on(optimise.LoopSelfCalls)},
	{"infer", false, on(optimise.Infer)},
	{"heat", false, on(optimise.ChooseHotCode)},
	{"inline", false, inline},
	{"frames", false, on(optimise.KeepFrames)},
	{"escape", false, func(c *compilation) { c.escapes = ownership.PlaceOnStack(c.Program.Program, c.InspectsFrames) }},
	{"infer", false, on(optimise.Infer)},
	{"contexts", false, on(optimise.FoldCellsIntoContexts)},
	{"speculate", false, on(optimise.Guess)},
	{"speculate", false, on(optimise.Speculate)},
	{"infer", false, on(optimise.Infer)},
	{"calls", true, on(optimise.BindCalls)},
	{"select", true, on(optimise.SelectPrimitives)},
	{"safepoints", true, on(optimise.PlaceSafepoints)},
	{"owned", true, func(c *compilation) { ownership.Place(c.Program.Program) }},
}

// inliningRounds is how often inlining runs. Each round proves or guesses more callees for the next.
const inliningRounds = 3

func inline(c *compilation) {
	for round := range inliningRounds {
		if round > 0 {
			optimise.Guess(c.Program)
		}
		if !optimise.Inline(c.Program) {
			return
		}
		if optimise.Infer(c.Program); optimise.PromoteCells(c.Program) {
			optimise.Infer(c.Program)
		}
	}
}

// OptionalPasses returns the names that Options.Disabled may hold.
func OptionalPasses() []string {
	var names []string
	for _, p := range passes {
		if !p.required && !slices.Contains(names, p.name) {
			names = append(names, p.name)
		}
	}
	return names
}

func (c *compilation) runs(name string) bool {
	return c.options.Optimise && !slices.Contains(c.options.Disabled, name)
}

// run takes a program through the passes, up to the last one with a name, and verifies the result.
func run(program *ir.Program, options Options, last string) (*compilation, error) {
	for _, name := range options.Disabled {
		if !slices.Contains(OptionalPasses(), name) {
			return nil, fmt.Errorf("no pass %q can be disabled: choose from %s", name, strings.Join(OptionalPasses(), ", "))
		}
	}
	end := len(passes)
	for end > 0 && passes[end-1].name != last {
		end--
	}
	if end == 0 {
		return nil, fmt.Errorf("no stage is called %q: choose from ast, ir, bytecode, owned, c, or a pass: %s",
			last, strings.Join(OptionalPasses(), ", "))
	}
	c := &compilation{
		Program: optimise.NewProgram(program, optimise.Options{Open: options.Open, ManyStates: options.ManyStates}),
		options: options,
	}
	c.IgnoresCallers = !c.runs("infer")
	for _, f := range program.Functions() {
		f.Compact = !options.Optimise
	}
	for _, p := range passes[:end] {
		// The passes after it need types, so inference is never left out, only kept within functions.
		if p.required || c.runs(p.name) || p.name == "infer" && options.Optimise {
			p.run(c)
		}
	}
	var faults error
	for _, f := range program.Functions() {
		err := ir.Verify(f)
		if err == nil && end == len(passes) {
			err = ownership.Verify(f)
		}
		faults = errors.Join(faults, err)
	}
	if faults != nil {
		return c, fmt.Errorf("internal compiler error: %w", faults)
	}
	return c, nil
}

// Compile returns a program's C. It changes the program.
func Compile(program *ir.Program, options Options) (*cgen.Output, error) {
	c, err := run(program, options, "owned")
	if err != nil {
		return nil, err
	}
	return c.generate(), nil
}

func (c *compilation) generate() *cgen.Output {
	return cgen.Generate(c.Program.Program, cgen.Options{Statics: c.Statics, ManyStates: c.ManyStates, RecordsClosures: c.InspectsFrames})
}

// Dump returns the IR as the pass with a name leaves it, or the C for the stage "c".
func Dump(program *ir.Program, stage string, options Options) (string, error) {
	var text strings.Builder
	if stage == "c" {
		output, err := Compile(program, options)
		if err != nil {
			return "", err
		}
		for _, file := range output.Files {
			text.WriteString(file.Text)
		}
		return text.String(), nil
	}
	c, err := run(program, options, stage)
	if c == nil {
		return "", err
	}
	for _, chunk := range program.Chunks() {
		text.WriteString(chunk.String())
	}
	return text.String(), err
}

// Explain reports what becomes of each closure, table and captured variable.
func Explain(program *ir.Program, options Options) (*ownership.Report, error) {
	survey := ownership.Survey(program)
	c, err := run(program, options, "owned")
	if err != nil {
		return nil, err
	}
	return survey.Report(program, c.escapes), nil
}
