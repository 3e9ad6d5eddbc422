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
	"fmt"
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

// unitSize is the number of instructions after which a chunk goes on in another
// unit, so that large chunks compile in parallel.
const unitSize = 4000

// program is what all units share.
type program struct {
	Options
	names   *names
	defined map[*ir.Function]bool
	needs   map[*ir.Function]int
}

// Generate returns the C of a program.
func Generate(source *ir.Program, options Options) *Output {
	p := &program{Options: options, names: newNames(source), defined: map[*ir.Function]bool{}, needs: map[*ir.Function]int{}}
	for _, f := range source.Functions() {
		p.defined[f] = true
	}
	output := &Output{Statics: options.Statics}
	for _, chunk := range source.Chunks() {
		if symbol := p.names.function(chunk.Functions[0]) + "_info"; chunk == source.Main {
			output.Main = symbol
		} else {
			output.Modules = append(output.Modules, Module{chunk.Module, symbol})
		}
		for _, kind := range []string{"fast", "compact"} {
			chosen := slices.DeleteFunc(slices.Clone(chunk.Functions), func(f *ir.Function) bool { return isFast(f) != (kind == "fast") })
			for part, functions := range split(chosen) {
				name := fmt.Sprintf("%s_%s%d", p.names.chunks[chunk], kind, part+1)
				output.Files = append(output.Files, File{name + ".c", newUnit(p, name, functions).text()})
				output.Units = append(output.Units, name+"_unit")
			}
		}
	}
	return output
}

func isFast(f *ir.Function) bool { return slices.ContainsFunc(f.Blocks, f.IsHot) }

func split(functions []*ir.Function) [][]*ir.Function {
	var parts [][]*ir.Function
	size := unitSize
	for _, f := range functions {
		if size >= unitSize {
			parts, size = append(parts, nil), 0
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], f)
		size += f.Size()
	}
	return parts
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
