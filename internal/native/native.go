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
	"github.com/neap-lua/neap/lower/speculate"
	"github.com/neap-lua/neap/ownership"
	"github.com/neap-lua/neap/ownership/fates"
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

// need says when a pass runs.
type need uint8

const (
	required   need = iota // always
	supporting             // whenever others optimise, since they rely on it; disabled, it does less
	optional               // when optimising, unless it is disabled
)

type pass struct {
	name string
	need need
	run  func(*compilation)
}

func on(run func(*optimise.Program)) func(*compilation) {
	return func(c *compilation) { run(c.Program) }
}

// passes is the whole pipeline. A name that stands twice switches both off.
var passes = []pass{
	{"lifetimes", required, on(optimise.SettleLifetimes)},
	{"ssa", required, on(optimise.BuildSSA)},
	{"libraries", optional, on(optimise.ResolveLibraries)},
	{"infer", supporting, on(optimise.Infer)},
	{"captures", optional, on(optimise.EraseCaptures)},
	{"globals", optional, on(optimise.MakeGlobalsStatic)},
	{"loops", optional, on(optimise.LoopSelfCalls)},
	{"infer", supporting, on(optimise.Infer)},
	{"heat", optional, on(optimise.ChooseHotCode)},
	{"loops", optional, on(optimise.LoopTailCycles)},
	{"inline", optional, inline},
	{"frames", optional, on(optimise.KeepFrames)},
	{"escape", optional, func(c *compilation) { c.escapes = ownership.PlaceOnStack(c.Program.Program, c.InspectsFrames) }},
	{"infer", supporting, on(optimise.Infer)},
	{"contexts", optional, on(optimise.FoldCellsIntoContexts)},
	{"speculate", optional, addFastCopies},
	{"infer", supporting, on(optimise.Infer)},
	{"tighten", optional, func(c *compilation) { speculate.TightenLoops(c.Program.Program) }},
	{"calls", required, on(optimise.BindCalls)},
	{"select", required, on(optimise.SelectPrimitives)},
	{"safepoints", required, on(optimise.PlaceSafepoints)},
	{"owned", required, func(c *compilation) { ownership.Place(c.Program.Program) }},
}

// inliningRounds is how often inlining runs at most. Each round proves or guesses more callees for the next.
const inliningRounds = 2

func inline(c *compilation) {
	for range inliningRounds {
		if !optimise.Inline(c.Program) {
			break
		}
		tidyInlinedCode(c.Program)
		optimise.Guess(c.Program)
	}
	if optimise.Dispatch(c.Program) {
		tidyInlinedCode(c.Program)
	}
}

func tidyInlinedCode(p *optimise.Program) {
	if optimise.Infer(p); optimise.PromoteCells(p) {
		optimise.Infer(p)
	}
}

func addFastCopies(c *compilation) {
	optimise.Guess(c.Program)
	speculate.Program(c.Program.Program, speculate.Facts{WatchesLifetimes: c.WatchesLifetimes, Pristine: c.Pristine})
}

// OptionalPasses returns the names that Options.Disabled may hold.
func OptionalPasses() []string {
	var names []string
	for _, p := range passes {
		if p.need != required && !slices.Contains(names, p.name) {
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
		if p.need == required || p.need == supporting && options.Optimise || c.runs(p.name) {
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
func Explain(program *ir.Program, options Options) (*fates.Report, error) {
	survey := fates.Survey(program)
	c, err := run(program, options, "owned")
	if err != nil {
		return nil, err
	}
	return survey.Report(program, c.escapes), nil
}
