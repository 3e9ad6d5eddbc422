package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A program without its output, or an output without its program, would never run and never fail.
func TestEveryProgramAndOutputIsInUse(t *testing.T) {
	for _, pattern := range []string{"programs/*/*", "bench/programs/*", "bench/second/*"} {
		paths, _ := filepath.Glob(pattern)
		if len(paths) == 0 {
			t.Errorf("nothing matches %s", pattern)
		}
		for _, path := range paths {
			extension := filepath.Ext(path)
			partner, isPaired := map[string]string{".lua": ".out", ".out": ".lua"}[extension]
			stem := strings.TrimSuffix(path, extension)
			if _, err := os.Stat(stem + partner); isPaired && err != nil && (extension == ".out" || !isModule(t, stem)) {
				t.Errorf("%s has no %s beside it", path, partner)
			}
		}
	}
}

// isModule reports whether a Lua file in the same folder has the file's name in a string.
func isModule(t *testing.T, stem string) bool {
	neighbours, _ := filepath.Glob(filepath.Join(filepath.Dir(stem), "*.lua"))
	name := regexp.MustCompile(`["']` + regexp.QuoteMeta(filepath.Base(stem)) + `(\.lua)?["']`)
	return slices.ContainsFunc(neighbours, func(path string) bool { return name.MatchString(readFile(t, path)) })
}
