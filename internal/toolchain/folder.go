package toolchain

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/neap-lua/neap/internal/safefile"
	runtimec "github.com/neap-lua/neap/runtime-c"
)

//go:embed Makefile.tmpl
var makefileTemplate string

// manifestName is the file that lists what Neap wrote in a folder, one name a line.
const manifestName = ".neap-files"

// WriteFolder writes the project as sources that build without Neap, into a
// program or library called name. It replaces only files of an earlier call.
func (p *Project) WriteFolder(folder, name string) error {
	files, err := p.folderFiles(plainName(name))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return fmt.Errorf("cannot make the folder %s: %w", folder, safefile.Cause(err))
	}
	manifest, err := os.ReadFile(filepath.Join(folder, manifestName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	earlier := strings.Fields(string(manifest))

	var names []string
	for _, file := range files {
		path := filepath.Join(folder, file.Name)
		if _, err := os.Lstat(path); err == nil && !slices.Contains(earlier, file.Name) {
			return fmt.Errorf("cannot write %s: it exists, and Neap did not write it; choose another folder with -o", path)
		}
		names = append(names, file.Name)
	}
	writeManifest := func(names []string) error {
		return safefile.Write(filepath.Join(folder, manifestName), []byte(strings.Join(names, "\n")+"\n"), 0o666)
	}

	// Claim the new names first, so that an interrupted run can be repeated.
	if err := writeManifest(slices.Concat(earlier, names)); err != nil {
		return err
	}
	for _, file := range files {
		if err := safefile.Write(filepath.Join(folder, file.Name), []byte(file.Text), 0o666); err != nil {
			return err
		}
	}
	for _, stale := range earlier {
		if !slices.Contains(names, stale) {
			if err := os.Remove(filepath.Join(folder, plainName(stale))); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return writeManifest(names)
}

func (p *Project) folderFiles(name string) ([]File, error) {
	// The variant is written into each file, so that no command can forget it.
	var macros strings.Builder
	for _, macro := range p.macros() {
		fmt.Fprintf(&macros, "#define %s 1\n", macro)
	}
	files := slices.Concat(p.sources())
	for i := range files {
		files[i].Text = macros.String() + files[i].Text
	}
	linked, headers, prebuilt, err := p.linkedCopies()
	if err != nil {
		return nil, err
	}
	files = append(files, linked...)

	recipe := struct {
		Name                                string
		Library                             bool
		Flags, Libraries, Objects, Prebuilt []string
	}{Name: name, Library: p.Library, Flags: codeFlags, Libraries: p.libraryFlags()}
	if len(linked) > 0 {
		recipe.Flags = append([]string{"-I."}, codeFlags...) // for <lua.h>
	}
	for _, file := range files {
		recipe.Objects = append(recipe.Objects, strings.TrimSuffix(file.Name, ".c")+".o")
	}
	for _, file := range prebuilt {
		recipe.Prebuilt = append(recipe.Prebuilt, file.Name)
	}

	var makefile strings.Builder
	parsed := template.Must(template.New("").Funcs(template.FuncMap{"join": strings.Join}).Parse(makefileTemplate))
	if err := parsed.Execute(&makefile, recipe); err != nil {
		return nil, err
	}
	files = slices.Concat(files, prebuilt, runtimec.Headers(), []File{{Name: "Makefile", Text: makefile.String()}})

	for _, header := range headers {
		same := slices.IndexFunc(files, func(file File) bool { return file.Name == header.Name })
		switch {
		case header.Name != plainName(header.Name) || filepath.Ext(header.Name) == ".c" || (same >= 0 && files[same] != header):
			return nil, fmt.Errorf("--link: the included file %q cannot keep its name in one flat folder; link the module's .o or .a instead", header.Name)
		case same < 0:
			files = append(files, header)
		}
	}
	return files, nil
}

// plainName keeps only characters that mean nothing to make or to a shell.
func plainName(name string) string {
	plain := strings.Map(func(r rune) rune {
		if r == '-' || r == '.' || (r >= '0' && r <= '9') || (r >= 'a' && r <= 'z') || (r >= 'A' && r <= 'Z') {
			return r
		}
		return '_'
	}, name)
	if plain == "" || plain[0] == '-' || plain[0] == '.' {
		return "_" + plain
	}
	return plain
}
