// Package cgen spells the IR in C, once the ownership pass has finished with it.
//
// It decides nothing about lifetimes. Each chunk becomes one or more units, which
// compile on their own and change only when the code in them does. A unit holds its
// constants and caches, and for each Lua function:
//
//	struct f_context   the captured variables, after the Closure that starts every context
//	f                  the body, with a plain C signature for direct calls
//	f_thunk            the same with the signature that all functions share
//	f_map              what unwinding and tracebacks need to know of each site
//
// A value of a proven type is a C variable of that type; any other is a Value.
package cgen

import (
	_ "embed"
	"slices"
	"strings"
	"text/template"

	"github.com/neap-lua/neap/lower/ir"
)

// File is a C source file.
type File struct{ Name, Text string }

// Module is a chunk that require can find.
type Module struct{ Name, Symbol string }

// Output is the C of some chunks.
type Output struct {
	Files   []File
	Units   []string // the symbol of each file's Unit
	Modules []Module
	Main    string // the symbol of the main chunk's FunctionInfo, if there is one
	Statics int
}

// Append adds chunks that were compiled on their own, and have no statics.
func (o *Output) Append(other *Output) {
	o.Files = append(o.Files, other.Files...)
	o.Units = append(o.Units, other.Units...)
	o.Modules = append(o.Modules, other.Modules...)
}

// Options are facts about a whole program.
type Options struct {
	Statics    int
	ManyStates bool // constants and caches belong to the running state
	// RecordsClosures says that each frame names its closure, for debug.getinfo.
	RecordsClosures bool
}

// unitSize bounds the instructions of a unit of several functions. A chunk goes on in another
// unit, so that large chunks compile in parallel.
const unitSize = 2500

// program is what all units share.
type program struct {
	Options
	names    *names
	defined  map[*ir.Function]bool
	isCalled map[*ir.Function]bool // directly
	needs    map[*ir.Function]int
	units    []*unit
	open     [2]*unit // the current chunk's latest units of compact and of fast code
}

// Generate returns the C of a program.
func Generate(source *ir.Program, options Options) *Output {
	p := &program{
		Options: options, names: newNames(source),
		defined: map[*ir.Function]bool{}, isCalled: map[*ir.Function]bool{}, needs: map[*ir.Function]int{},
	}
	for _, f := range source.Functions() {
		p.defined[f] = true
		for _, in := range f.Instrs() {
			p.isCalled[in.Callee] = true
		}
	}
	output := &Output{Statics: options.Statics}
	for _, chunk := range source.Chunks() {
		if symbol := p.names.function(chunk.Functions[0]) + "_info"; chunk == source.Main {
			output.Main = symbol
		} else {
			output.Modules = append(output.Modules, Module{chunk.Module, symbol})
		}
		p.open = [2]*unit{}
		for _, f := range chunk.Functions {
			if isLarge(f) {
				p.unitFor(chunk, false, nil).function(f)
			} else {
				p.unitFor(chunk, slices.ContainsFunc(f.Blocks, f.IsHot), f.Blocks).function(f)
			}
		}
	}
	for _, u := range p.units {
		output.Files = append(output.Files, File{u.name + ".c", u.text()})
		output.Units = append(output.Units, u.name+"_unit")
	}
	return output
}

// unitFor returns the unit for some blocks of a chunk's fast or compact code.
func (p *program) unitFor(chunk *ir.Chunk, isFast bool, blocks []*ir.Block) *unit {
	open, kind := &p.open[0], "compact"
	if isFast {
		open, kind = &p.open[1], "fast"
	}
	size := 0
	for _, block := range blocks {
		size += len(block.Instrs)
	}
	if *open == nil || (*open).size > 0 && (*open).size+size > unitSize {
		*open = &unit{program: p, name: p.names.unique(p.names.chunks[chunk] + "_" + kind), isFast: isFast}
		p.units = append(p.units, *open)
	}
	(*open).size += size
	return *open
}

// EntryOptions say how a program starts.
type EntryOptions struct {
	Features   []string // C functions that set up optional parts of the runtime
	ManyStates bool     // a host makes the states, so there is no main function
}

//go:embed entry.c.tmpl
var entryTemplate string

// Entry returns the file that describes a whole program to the runtime.
func Entry(output *Output, options EntryOptions) File {
	var text strings.Builder
	err := template.Must(template.New("entry").Funcs(template.FuncMap{"quote": quote}).Parse(entryTemplate)).Execute(&text, struct {
		*Output
		EntryOptions
	}{output, options})
	if err != nil {
		panic(err) // the template is embedded, and a Builder cannot fail
	}
	return File{"neap_entry.c", text.String()}
}
