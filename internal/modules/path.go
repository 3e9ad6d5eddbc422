package modules

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gobwas/glob"

	"github.com/neap-lua/neap/lualib"
)

// SearchPath is a list of file names in which "?" stands for a module's name.
type SearchPath []string

// LuaPath returns where Lua modules are looked for, as LUA_PATH says.
func LuaPath() SearchPath { return fromEnvironment("LUA_PATH", lualib.DefaultPath) }

// CPath returns where C modules are looked for, as LUA_CPATH says.
func CPath() SearchPath { return fromEnvironment("LUA_CPATH", lualib.DefaultCPath()) }

func fromEnvironment(variable, standard string) SearchPath {
	text, ok := os.LookupEnv(variable + "_5_4")
	if !ok {
		text, ok = os.LookupEnv(variable)
	}
	if !ok {
		text = standard
	}
	text = strings.Replace(text, ";;", ";"+standard+";", 1)
	return strings.FieldsFunc(text, func(r rune) bool { return r == ';' })
}

// Find returns the first file that holds a module.
func (p SearchPath) Find(module string) (string, bool) {
	for _, template := range p {
		path := strings.ReplaceAll(template, "?", strings.ReplaceAll(module, ".", string(filepath.Separator)))
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path, true
		}
	}
	return "", false
}

// Match returns, sorted, the modules whose names match a glob in which "*" crosses dots.
func (p SearchPath) Match(pattern string) ([]string, error) {
	matcher, err := glob.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("--include %q is not a valid glob: %w", pattern, err)
	}
	literal := pattern[:strings.IndexAny(pattern+"*", `*?[{\`)]

	var names []string
	for _, template := range p {
		before, after, ok := strings.Cut(filepath.ToSlash(template), "?")
		if !ok {
			continue
		}
		// Each candidate's path starts with this, so nothing else needs a visit.
		start := before + strings.ReplaceAll(literal, ".", "/")
		walk(start[:strings.LastIndex(start, "/")+1], start, nil, func(path string) {
			stem := strings.TrimPrefix(path, before)
			// The name ends where the rest of the template, which may repeat it, fits.
			for end := 1; end <= len(stem); end++ {
				name := strings.ReplaceAll(stem[:end], "/", ".")
				if stem[end:] == strings.ReplaceAll(after, "?", stem[:end]) && !strings.Contains(stem[:end], ".") && matcher.Match(name) {
					names = append(names, name)
				}
			}
		})
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// walk visits the files under folder, which is empty or ends in a slash, whose
// paths begin with start. It follows links, as package managers use them, except
// back into one of the ancestors. What cannot be read holds no module.
func walk(folder, start string, ancestors []fs.FileInfo, visit func(path string)) {
	entries, _ := os.ReadDir(filepath.Clean(folder))
	for _, entry := range entries {
		path := folder + entry.Name()
		if !strings.HasPrefix(path, start) || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		info, err := os.Stat(path)
		switch {
		case err != nil:
		case !info.IsDir():
			visit(path)
		case !slices.ContainsFunc(ancestors, func(ancestor fs.FileInfo) bool { return os.SameFile(ancestor, info) }):
			walk(path+"/", start, append(ancestors, info), visit)
		}
	}
}

// nameOf returns the shortest name under which require finds a file, or else the
// file's own name without its extension.
func (p SearchPath) nameOf(path string) string {
	stem := strings.TrimSuffix(filepath.ToSlash(filepath.Clean(path)), ".lua")
	parts := strings.Split(strings.TrimSuffix(stem, "/init"), "/")
	if file, err := os.Stat(path); err == nil {
		for start := range slices.Backward(parts) {
			name := strings.Join(parts[start:], ".")
			if found, ok := p.Find(name); ok {
				if info, err := os.Stat(found); err == nil && os.SameFile(file, info) {
					return name
				}
			}
		}
	}
	return parts[len(parts)-1]
}
