// Package golden compares a stage's text form with files kept beside its inputs.
//
// Running a package's tests with -update rewrites the files. UPDATE_GOLDEN=1 does so for any
// number of packages, where some would refuse the flag.
package golden

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

var update = flag.Bool("update", os.Getenv("UPDATE_GOLDEN") != "", "rewrite golden files")

// Check renders each NAME.lua in a folder and compares the text with the file
// NAME+extension. A golden file without an input is a failure too.
func Check(t *testing.T, folder, extension string, render func(t *testing.T, name string, source []byte) string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		if stem, ok := strings.CutSuffix(path, extension); ok {
			if _, err := os.Stat(stem + ".lua"); err != nil {
				t.Errorf("%s has no input: %v", path, err)
			}
		}
		if stem, ok := strings.CutSuffix(path, ".lua"); ok {
			t.Run(entry.Name(), func(t *testing.T) {
				compare(t, stem+extension, render(t, entry.Name(), read(t, path)))
			})
		}
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func compare(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want := string(read(t, path)); got != want {
		t.Errorf("run with -update if this change is intended:\n%s", udiff.Unified(path, "now", want, got))
	}
}
