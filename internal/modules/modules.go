// Package modules finds the Lua files that make up a program, and what the program
// can reach beyond them.
//
// It follows the global table, package and require through each chunk's variables,
// without regard to the order of execution. A constant name that reaches require is
// looked up and bundled, and so is a constant text that reaches load. Wherever one
// of those values goes out of sight, the answer errs on the side of linking more: a
// program never lacks a part that it can reach.
package modules

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/internal/diagnostic"
	"github.com/neap-lua/neap/internal/safefile"
	"github.com/neap-lua/neap/lower"
	"github.com/neap-lua/neap/lower/ir"
)

// Options say where a program starts and where its modules are.
type Options struct {
	Main        string   // the path of the main chunk; empty for a library
	Files       []string // paths of modules, each named after its file
	Include     []string // globs of module names
	Openers     []string // the luaopen_ functions that are linked in
	Static      bool     // no shared object can be loaded
	Path, CPath SearchPath
}

// Bundle is a program with its modules.
type Bundle struct {
	Program *ir.Program
	Inputs  []string             // every file that was read
	Notes   []diagnostic.Message // one for each require that is left until run time

	// Libraries are the standard ones that the program's own code can reach, in the order of StandardLibraries.
	Libraries     []string
	LoadsCode     bool // Lua source may arrive at run time
	LoadsCModules bool // a shared object may be loaded
}

// source is a file of the program, or a string that it loads.
type source struct {
	path  string
	chunk *ir.Chunk
	facts facts
}

type discovery struct {
	Options
	Bundle
	sources []source
	loads   []constantLoad
	known   map[string]bool // names that need no search, or no second one
}

// Discover reads and lowers a program.
func Discover(options Options) (*Bundle, error) {
	d := &discovery{Options: options, known: map[string]bool{}}
	if err := d.addRoots(); err != nil {
		return nil, err
	}
	for next := 0; next < len(d.sources); next++ {
		for _, load := range d.sources[next].facts.loads {
			d.addLoad(load)
		}
		for _, required := range d.sources[next].facts.requires {
			for _, name := range required.name.constants {
				if err := d.addRequired(site{d.sources[next].path, required}, name); err != nil {
					return nil, err
				}
			}
		}
	}
	d.noteUnresolved()
	return &d.Bundle, d.assemble()
}

func (d *discovery) addRoots() error {
	for _, name := range StandardLibraries {
		d.known[name] = true
	}
	if d.Main != "" {
		if err := d.addFile(d.Main, ""); err != nil {
			return err
		}
	}
	for _, path := range d.Files {
		name := d.Path.nameOf(path)
		if d.known[name] {
			return fmt.Errorf("%s would be the module '%s', but that name is taken", path, name)
		}
		if err := d.addFile(path, name); err != nil {
			return err
		}
	}
	for _, pattern := range d.Include {
		names, err := d.Path.Match(pattern)
		if err != nil {
			return err
		}
		if len(names) == 0 {
			return fmt.Errorf("--include %q matches no module; it takes names as require does, such as a.b or 'a.*', and looks in %s", pattern, strings.Join(d.Path, ";"))
		}
		for _, name := range names {
			if err := d.addModule(name); err != nil {
				return err
			}
		}
	}
	return nil
}

// addRequired bundles a module if it is found. One that does not parse is an error,
// unless the program is ready for that, as when it tries a module for another Lua.
func (d *discovery) addRequired(at site, name string) error {
	err := d.addModule(name)
	fault, isFault := errors.AsType[*frontend.Error](err)
	switch {
	case isFault && at.protected:
		d.known[name], d.LoadsCode = true, true
		d.note(at, "module %q is not bundled, since it does not compile: %v", name, fault)
		return nil
	case isFault:
		fault.Notes = append(fault.Notes, at.note("module %q is required here; under pcall, the build would go on without it", name))
	}
	return err
}

func (d *discovery) addModule(name string) error {
	if d.known[name] {
		return nil
	}
	if path, ok := d.Path.Find(name); ok && name != "" {
		return d.addFile(path, name)
	}
	return nil
}

func (d *discovery) addFile(path, module string) error {
	text, err := ReadSource(path)
	if err != nil {
		return err
	}
	d.Inputs = append(d.Inputs, path)
	chunk, err := lower.Source("@"+path, text, lower.Options{Module: module})
	if err != nil {
		return err
	}
	d.known[module] = module != ""
	d.sources = append(d.sources, source{path, chunk, scan(chunk)})
	return nil
}

// ReadSource returns the Lua code in a file.
func ReadSource(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, safefile.Cause(err))
	}
	text, err := frontend.StripFileHeader(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

func (d *discovery) assemble() error {
	// The debug library can be handed a function of any chunk.
	shared := slices.ContainsFunc(d.sources, func(s source) bool { return s.facts.usesUpvalues })
	d.Program = &ir.Program{}
	for _, source := range d.sources {
		chunk := source.chunk
		if shared {
			var err error
			chunk, err = lower.Source(chunk.Source, []byte(chunk.Text), lower.Options{Module: chunk.Module, SharedUpvalues: true})
			if err != nil {
				return err
			}
		}
		if chunk.Module == "" {
			d.Program.Main = chunk
		} else {
			d.Program.Modules = append(d.Program.Modules, chunk)
		}
		d.LoadsCode = d.LoadsCode || source.facts.loadsCode
		d.LoadsCModules = d.LoadsCModules || source.facts.loadsLibrary
	}
	// Whatever can reach load can reach require.
	d.LoadsCModules = d.LoadsCModules || d.LoadsCode
	d.Libraries = reachedLibraries(d.sources, d.LoadsCode)
	return nil
}
