package toolchain

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/neap-lua/neap/internal/cmodule"
	runtimec "github.com/neap-lua/neap/runtime-c"
)

// Openers returns the luaopen_ functions that the files of Project.Linked define.
func (t *Toolchain) Openers(ctx context.Context, paths []string) ([]string, error) {
	w, err := t.newWorkspace(&Project{}, silent{io.Discard})
	if err != nil {
		return nil, err
	}
	defer w.remove()
	return cmodule.Openers(paths, func(path string) (string, error) {
		result := w.path("preprocessed.i")
		if err := w.compileForeign(ctx, path, "-E", "-P", "-o", result); err != nil {
			return "", err
		}
		text, err := os.ReadFile(result)
		return string(text), err
	})
}

// compileForeign runs the compiler on the user's C, which sees only the public headers.
func (w *workspace) compileForeign(ctx context.Context, path string, flags ...string) error {
	const include = "include"
	if err := os.MkdirAll(w.path(include), 0o777); err != nil {
		return err
	}
	for _, header := range runtimec.PublicHeaders() {
		if err := w.write(File{Name: filepath.Join(include, header.Name), Text: header.Text}); err != nil {
			return err
		}
	}
	return w.run(ctx, "the C compiler failed", slices.Concat(w.compiler, []string{"-O2", "-I", w.path(include)},
		w.compileFlags, flags, []string{asOperand(path)}))
}

// asOperand keeps a command from taking a path for an option, or for a file of options.
func asOperand(path string) string {
	if strings.HasPrefix(path, "-") || strings.HasPrefix(path, "@") {
		return "./" + path
	}
	return path
}

// compileLinked returns the objects and archives that Project.Linked comes to.
func (w *workspace) compileLinked(ctx context.Context) ([]string, error) {
	var results []string
	for i, path := range w.project.Linked {
		switch extension := filepath.Ext(path); {
		case extension == ".c":
			object := w.path(fmt.Sprintf("linked_%d.o", i))
			flags := []string{"-g1", "-c", "-o", object}
			if w.project.Library {
				flags = append(flags, "-fPIC")
			}
			if err := w.compileForeign(ctx, path, flags...); err != nil {
				return nil, fmt.Errorf("--link %s: %w", path, err)
			}
			results = append(results, object)
		case extension == ".a" && w.project.Library: // archives do not nest
			members, err := memberFiles(i, path)
			if err == nil {
				err = w.write(members...)
			}
			if err != nil {
				return nil, err
			}
			for _, member := range members {
				results = append(results, w.path(member.Name))
			}
		default:
			results = append(results, asOperand(path))
		}
		w.advance(1)
	}
	return results, nil
}

// memberFiles returns the objects in the archive that is number index among the linked files.
func memberFiles(index int, path string) ([]File, error) {
	archive, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	members, err := cmodule.Members(archive)
	var files []File
	for i, member := range members {
		files = append(files, File{Name: fmt.Sprintf("linked_%d_%d.o", index, i), Text: string(member)})
	}
	return files, err
}

// linkedCopies returns Project.Linked as files for a folder that stands alone: C
// sources with the headers beside them that they include, and prebuilt code.
func (p *Project) linkedCopies() (sources, headers, prebuilt []File, err error) {
	for i, path := range p.Linked {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, nil, nil, err
		}
		file := File{Name: fmt.Sprintf("linked_%d_%s", i, plainName(filepath.Base(path))), Text: string(content)}
		switch extension := filepath.Ext(path); {
		case extension == ".c":
			sources = append(sources, file)
			headers = append(headers, neighbours(path, file.Text)...)
		case extension == ".a" && p.Library:
			members, err := memberFiles(i, path)
			if err != nil {
				return nil, nil, nil, err
			}
			prebuilt = append(prebuilt, members...)
		default:
			prebuilt = append(prebuilt, file)
		}
	}
	return sources, headers, prebuilt, nil
}

// neighbours returns the files that a C source includes from its own folder.
func neighbours(path, text string) []File {
	public := runtimec.PublicHeaders()
	return runtimec.IncludedFrom(text, func(name string) (string, bool) {
		if slices.ContainsFunc(public, func(header File) bool { return header.Name == name }) {
			return "", false
		}
		content, err := os.ReadFile(filepath.Join(filepath.Dir(path), name))
		return string(content), err == nil
	})
}
