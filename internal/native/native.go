// Package native runs the passes that take a lowered program to C.
//
// They are one table, in passes.go. Each changes the whole program in place, and leaves it well
// formed whichever optional passes have run before it. Nothing reaches the C back end that
// has not passed the verifiers of the IR and of ownership.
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
	"github.com/neap-lua/neap/ownership/fates"
)

// Options say how to compile.
type Options struct {
	Optimise   bool     // false runs only the required passes
	Disabled   []string // optional passes to leave out
	ManyStates bool     // the code may run in several states
	Open       bool     // code that the compiler cannot see may run

	verifiesEachPass bool
}

// compilation is a program on its way through the passes.
type compilation struct {
	*optimise.Program
	options Options
	escapes *ownership.Escapes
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
	for i, p := range passes[:end] {
		if p.need == required || p.need == supporting && options.Optimise || c.runs(p.name) {
			p.run(c)
		}
		if i == end-1 || options.verifiesEachPass {
			if err := verify(program, i == len(passes)-1); err != nil {
				return c, fmt.Errorf("internal compiler error after the pass %s: %w", p.name, err)
			}
		}
	}
	return c, nil
}

func verify(program *ir.Program, isOwned bool) (faults error) {
	for _, f := range program.Functions() {
		err := ir.Verify(f)
		if err == nil && isOwned {
			err = ownership.Verify(f)
		}
		faults = errors.Join(faults, err)
	}
	return faults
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

// text returns all the C as one text.
func (c *compilation) text() string {
	var text strings.Builder
	for _, file := range c.generate().Files {
		text.WriteString(file.Text)
	}
	return text.String()
}

// Dump returns the IR as the pass with a name leaves it, or the C for the stage "c".
func Dump(program *ir.Program, stage string, options Options) (string, error) {
	if stage == "c" {
		c, err := run(program, options, "owned")
		if err != nil {
			return "", err
		}
		return c.text(), nil
	}
	c, err := run(program, options, stage)
	if c == nil {
		return "", err
	}
	var text strings.Builder
	for _, chunk := range program.Chunks() {
		text.WriteString(chunk.String())
	}
	return text.String(), err
}

// Explanation is a report with the compilation that it describes.
type Explanation struct {
	Report   *fates.Report
	compiled *compilation
}

// C generates the program's C.
func (e *Explanation) C() string { return e.compiled.text() }

// Explain reports what becomes of each closure, table and captured variable.
func Explain(program *ir.Program, options Options) (*Explanation, error) {
	survey := fates.Survey(program)
	c, err := run(program, options, "owned")
	if err != nil {
		return nil, err
	}
	return &Explanation{survey.Report(program, c.escapes), c}, nil
}
