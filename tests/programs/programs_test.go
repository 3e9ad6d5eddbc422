// Package programs runs the test programs, each of which has PUC Lua 5.4.8's output beside it.
package programs

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/neap-lua/neap/tests/harness"
	"github.com/neap-lua/neap/tests/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }

// quickSample is what -short builds.
var quickSample = []string{
	"closure-escapes-inside-record", "yield-across-pcall", "error-through-frames-with-temporaries", "ephemeron-chains",
}

// toolchainSample is what each other C compiler builds. It adds what depends most on the platform.
var toolchainSample = append([]string{
	"stack-overflow-caught-by-pcall", "nested-coroutines-overflow-cleanly", "negative-zero-and-nan",
	"integer-wraparound", "million-tail-calls-mutual", "string-number-coercion",
}, quickSample...)

func modesOf(t *testing.T, program harness.Program) []string {
	switch {
	case filepath.Dir(program.Path) == "c-modules":
		suite.Slow(t)
	case testing.Short() && slices.Contains(quickSample, program.Name()):
		return []string{"vm", "native"}
	case testing.Short():
		return []string{"vm"}
	}
	modes := []string{"vm", "native", "O0", "checked", "evaluator", "stress"}
	if slices.Contains(toolchainSample, program.Name()) {
		modes = append(modes, suite.Toolchains...)
	}
	return modes
}

func TestPrograms(t *testing.T) {
	areas, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, area := range areas {
		if !area.IsDir() || area.Name() == "libraries" { // which are a package of their own
			continue
		}
		t.Run(area.Name(), func(t *testing.T) {
			t.Parallel()
			suite.Each(t, area.Name(), func(t *testing.T, program harness.Program) {
				suite.CheckIn(t, program, modesOf(t, program)...)
			})
		})
	}
}

func TestSamplesExist(t *testing.T) {
	for _, name := range toolchainSample {
		if found, _ := filepath.Glob("*/" + name + ".lua"); len(found) != 1 {
			t.Errorf("%s is %v", name, found)
		}
	}
}
