// Package cmodule finds the luaopen_ functions in the files given to --link, and
// refuses files that cannot work before a linker has to explain why.
//
// C source is preprocessed by the compiler that will build it, then parsed. Objects
// and archives are read as ELF.
package cmodule

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/neap-lua/neap/internal/safefile"
)

const openerPrefix = "luaopen_"

// Openers returns, sorted, the functions in the files that open a Lua module.
func Openers(paths []string, preprocess func(path string) (string, error)) ([]string, error) {
	var openers []string
	definedIn := map[string]string{}
	for _, path := range paths {
		defined, err := definitions(path, preprocess)
		if err != nil {
			return nil, fmt.Errorf("--link %s: %w", path, err)
		}
		for _, name := range defined {
			if !strings.HasPrefix(name, openerPrefix) || strings.ContainsFunc(name, isNotInCName) {
				continue
			}
			if earlier, ok := definedIn[name]; ok {
				return nil, fmt.Errorf("--link %s: %s is already defined in %s", path, name, earlier)
			}
			definedIn[name] = path
			openers = append(openers, name)
		}
	}
	if len(openers) == 0 && len(paths) > 0 {
		return nil, fmt.Errorf("--link: no %s function is defined in %s, so there is no Lua module to link", openerPrefix, strings.Join(paths, ", "))
	}
	slices.Sort(openers)
	return openers, nil
}

func isNotInCName(r rune) bool {
	return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
}

// definitions returns the names of the functions that a file exports.
func definitions(path string, preprocess func(path string) (string, error)) ([]string, error) {
	content, err := os.ReadFile(path)
	if err != nil && filepath.Ext(path) == "" {
		return nil, errors.New("not a .c, .o or .a file; a system library goes in LDFLAGS, as in LDFLAGS=-lz")
	}
	if err != nil {
		return nil, safefile.Cause(err)
	}
	switch filepath.Ext(path) {
	case ".c":
		text, err := preprocess(path)
		if err != nil {
			return nil, err
		}
		return sourceDefinitions(text)
	case ".o":
		return objectDefinitions([][]byte{content})
	case ".a":
		members, err := Members(content)
		if err != nil {
			return nil, err
		}
		return objectDefinitions(members)
	case ".so":
		return nil, errors.New("a shared object cannot be linked in; give the module's .a, .o or .c files, or let require load it through LUA_CPATH")
	case ".lua":
		return nil, errors.New("a Lua file is bundled, not linked; use require or --include")
	}
	return nil, errors.New("not a .c, .o or .a file")
}
