// Package golden compares a stage's text form with files kept beside its inputs.
//
// In a folder of golden files every NAME.lua is a test, with one other file, which
// holds its result. Any file beyond those fails the run, since nothing checks it.
//
//	go test -short -tags update ./...
//
// rewrites them all. It is a build tag because every package accepts one, whereas
// a flag of our own would fail in those that have no golden files.
package golden

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/neap-lua/neap/internal/safefile"
)

// updating is set by the build tag.
var updating bool

// Check renders each NAME.lua in a folder and compares the text with the file NAME+extension.
func Check(t *testing.T, folder, extension string, render func(t *testing.T, name string, source []byte) string) {
	t.Helper()
	strays, err := strayFiles(folder, extension)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range strays {
		t.Errorf("no test reads %s: remove it", path)
	}
	for path, source := range Sources(t, filepath.Join(folder, "*.lua")) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			got := render(t, filepath.Base(path), source)
			if err := compare(strings.TrimSuffix(path, ".lua")+extension, got); err != nil {
				t.Error(err)
			}
		})
	}
}

// Sources yields the path and content of each file that matches a pattern. There has to be one.
func Sources(t testing.TB, pattern string) iter.Seq2[string, []byte] {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("no file matches %s (%v)", pattern, err)
	}
	return func(yield func(string, []byte) bool) {
		for _, path := range paths {
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if !yield(path, content) {
				return
			}
		}
	}
}

func strayFiles(folder, extension string) (strays []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if entry.IsDir() || filepath.Ext(path) == ".lua" {
			continue
		}
		stem, isGolden := strings.CutSuffix(path, extension)
		if _, err := os.Stat(stem + ".lua"); err != nil || !isGolden {
			strays = append(strays, path)
		}
	}
	return strays, err
}

func compare(path, got string) error {
	want, err := os.ReadFile(path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case err == nil && got == string(want):
		return nil
	case updating:
		return safefile.Write(path, []byte(got), 0o666)
	}
	return fmt.Errorf("test with -tags update if this change is intended:\n%s", udiff.Unified(path, "now", string(want), got))
}
