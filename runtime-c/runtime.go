// Package runtimec embeds the C runtime that native programs link.
//
// The sources are one flat folder. Each .c file compiles on its own, and reaches
// the runtime's headers only through lines of the form #include "name".
package runtimec

import (
	"embed"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

//go:embed src/*.h src/*.c
var embedded embed.FS

// File is a C source file or header.
type File struct{ Name, Text string }

var texts = sync.OnceValue(func() map[string]string {
	byName := map[string]string{}
	err := fs.WalkDir(embedded, "src", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := embedded.ReadFile(name)
		byName[entry.Name()] = string(text)
		return err
	})
	if err != nil {
		panic(err) // the files are embedded
	}
	return byName
})

// Sources returns the .c files, sorted by name.
func Sources() []File { return withExtension(".c") }

// Headers returns the .h files, sorted by name.
func Headers() []File { return withExtension(".h") }

func withExtension(extension string) []File {
	var files []File
	for _, name := range slices.Sorted(maps.Keys(texts())) {
		if path.Ext(name) == extension {
			files = append(files, File{name, texts()[name]})
		}
	}
	return files
}

// IsCAPI reports whether a source file implements Lua's C API, which only
// programs that may meet foreign C code link.
func IsCAPI(source File) bool { return strings.HasPrefix(source.Name, "capi") }

// IsLoader reports whether a source file is the part of that API that loads shared objects.
func IsLoader(source File) bool { return source.Name == "capi_modules.c" }

// publicIncludes is what a C host or module includes.
const publicIncludes = "#include \"lua.h\"\n#include \"lauxlib.h\"\n#include \"lualib.h\"\n"

// PublicHeaders returns the headers of Lua's C API, each after those that it includes.
func PublicHeaders() []File { return Included(publicIncludes) }

// HostHeader returns the public headers as one self-contained text.
func HostHeader() string {
	var text strings.Builder
	for _, header := range PublicHeaders() {
		for line := range strings.Lines(header.Text) {
			if _, ok := includedName(line); !ok {
				text.WriteString(line)
			}
		}
	}
	return text.String()
}

// Included returns the runtime's files that C text reaches, each after those that
// it includes. Conditions are ignored, so the list may be longer than the truth.
func Included(text string) []File {
	return IncludedFrom(text, func(name string) (string, bool) {
		included, ok := texts()[name]
		return included, ok
	})
}

// IncludedFrom is Included for the files that find knows.
func IncludedFrom(text string, find func(name string) (string, bool)) []File {
	var files []File
	seen := map[string]bool{}
	var visit func(text string)
	visit = func(text string) {
		for line := range strings.Lines(text) {
			name, ok := includedName(line)
			if !ok || seen[name] {
				continue
			}
			seen[name] = true
			if included, ok := find(name); ok {
				visit(included)
				files = append(files, File{name, included})
			}
		}
	}
	visit(text)
	return files
}

func includedName(line string) (string, bool) {
	rest := line
	for _, token := range []string{"#", "include", `"`} {
		var ok bool
		if rest, ok = strings.CutPrefix(strings.TrimLeft(rest, " \t"), token); !ok {
			return "", false
		}
	}
	name, _, _ := strings.Cut(rest, `"`)
	return name, true
}
