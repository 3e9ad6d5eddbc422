package modules

import "slices"

// StandardLibraries are the modules that are loaded before a program runs, in the order of opening.
var StandardLibraries = []string{"_G", "coroutine", "table", "io", "os", "string", "math", "utf8", "debug", "package"}

// packageGlobals are set by the package library.
var packageGlobals = []string{"require", "load", "loadfile", "dofile"}

// reachedLibraries returns the standard libraries that the sources name, or all if they may reach any global.
func reachedLibraries(sources []source, anyGlobal bool) []string {
	named := map[string]bool{"_G": true, "string": true} // every string leads to its library
	for _, source := range sources {
		for _, name := range source.facts.globals {
			named[name] = true
			named["package"] = named["package"] || slices.Contains(packageGlobals, name)
		}
		for _, required := range source.facts.requires {
			for _, name := range required.name.constants {
				named[name] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(StandardLibraries), func(name string) bool { return !anyGlobal && !named[name] })
}
