package modules

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/neap-lua/neap/internal/diagnostic"
)

// site is a require in a file of the program.
type site struct {
	path string
	requirement
}

func (s site) note(format string, arguments ...any) diagnostic.Message {
	location := diagnostic.Location{File: s.path, Line: int(s.pos.Line)}
	return diagnostic.Message{Kind: diagnostic.Note, Location: location, Text: fmt.Sprintf(format, arguments...)}
}

func (d *discovery) note(at site, format string, arguments ...any) {
	note := at.note(format, arguments...)
	if last := len(d.Notes) - 1; last < 0 || d.Notes[last].Location != note.Location || d.Notes[last].Text != note.Text {
		d.Notes = append(d.Notes, note)
	}
}

// noteUnresolved decides what each require that was not bundled needs at run time.
func (d *discovery) noteUnresolved() {
	for _, source := range d.sources {
		for _, name := range source.facts.preloads {
			d.known[name] = true
		}
	}
	for _, source := range d.sources {
		for _, required := range source.facts.requires {
			at := site{source.path, required}
			for _, name := range required.name.constants {
				if !d.known[name] && !slices.Contains(d.Openers, "luaopen_"+strings.ReplaceAll(name, ".", "_")) {
					d.known[name] = true
					d.noteMissing(at, name)
				}
			}
			if required.name.computed {
				d.LoadsCode = true
				d.noteComputed(at)
			}
		}
	}
}

func (d *discovery) noteMissing(at site, name string) {
	if path, ok := d.CPath.Find(name); ok {
		d.LoadsCModules = true
		fate := "which the program will look for in LUA_CPATH when it runs"
		if d.Static {
			fate = "which a --static program cannot load"
		}
		d.note(at, "module %q is a C module (%s), %s; to build it in, give its .c, .o or .a files to --link", name, path, fate)
		return
	}
	d.LoadsCode = true
	advice := ""
	for _, template := range []string{"?.lua", "?/init.lua"} { // Lua does not look beside a script, but people expect it to
		template = filepath.Join(filepath.Dir(at.path), template)
		if _, ok := (SearchPath{template}).Find(name); ok && advice == "" {
			advice = fmt.Sprintf("; LUA_PATH='%s;;' would find it", template)
		}
	}
	d.note(at, "module %q was not found in LUA_PATH and is not bundled%s", name, advice)
}

func (d *discovery) noteComputed(at site) {
	const problem = "cannot follow this require, whose argument is not constant; "
	switch prefix := at.name.prefix; {
	case prefix == "":
		d.note(at, problem+"bundle its modules with --include GLOB")
	case !slices.ContainsFunc(d.Include, func(pattern string) bool {
		literal, open := strings.CutSuffix(pattern, "*")
		return open && strings.HasPrefix(prefix, literal)
	}):
		d.note(at, problem+"bundle its modules with --include '%s*'", prefix)
	}
}
