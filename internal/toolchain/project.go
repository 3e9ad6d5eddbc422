package toolchain

import (
	"slices"

	runtimec "github.com/neap-lua/neap/runtime-c"
)

// File is a C source file or header.
type File = runtimec.File

// Project is the C form of a program.
type Project struct {
	Generated []File   // each includes only the runtime's headers
	Linked    []string // paths of the user's .c, .o and .a files

	Checked bool // the runtime's checked build
	Library bool // for a C host, with any number of states, rather than an executable
	Static  bool // without shared libraries
	// LoadsCModules says that shared objects may be loaded, which find Lua's C
	// API among the executable's symbols.
	LoadsCModules bool
}

// codeFlags are what all of a project's C is compiled with. Lua's floats need the
// first two; the vectoriser costs compile time and gains nothing on tagged values.
var codeFlags = []string{
	"-ffp-contract=off", "-fno-math-errno", "-std=gnu11", "-O2", "-fno-tree-vectorize",
	"-ffunction-sections", "-fdata-sections", "-fvisibility=hidden",
}

// macros returns the names that select the runtime's variant.
func (p *Project) macros() []string {
	var names []string
	if p.Checked {
		names = append(names, "RT_CHECKED")
	}
	if p.Library {
		names = append(names, "RT_MANY_STATES")
	}
	return names
}

func (p *Project) needsCAPI() bool { return p.Library || p.LoadsCModules || len(p.Linked) > 0 }

// sources returns the project's own C in two parts: what is linked whole, and what
// is linked only where something refers to it. Prefixes keep the names apart.
func (p *Project) sources() (whole, onDemand []File) {
	for _, file := range p.Generated {
		whole = append(whole, File{Name: "lua_" + file.Name, Text: file.Text})
	}
	for _, file := range runtimec.Sources() {
		renamed := File{Name: "runtime_" + file.Name, Text: file.Text}
		switch {
		case !runtimec.IsCAPI(file):
			onDemand = append(onDemand, renamed)
		case p.LoadsCModules || (p.needsCAPI() && !runtimec.IsLoader(file)):
			whole = append(whole, renamed)
		}
	}
	return whole, onDemand
}

// libraryFlags returns what follows the objects in the command that links them.
func (p *Project) libraryFlags() []string {
	flags := []string{"-lm"}
	if p.Static {
		flags = slices.Insert(flags, 0, "-static")
	}
	if p.LoadsCModules && !p.Library {
		flags = append(flags, "-rdynamic", "-ldl")
	}
	return flags
}
