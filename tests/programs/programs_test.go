// Package programs runs the test programs, each of which has PUC Lua 5.4.8's output beside it.
package programs

import (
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

func TestPrograms(t *testing.T) {
	suite.EachProgram(t, func(t *testing.T, program harness.Program) {
		switch {
		case !testing.Short() || filepath.Base(filepath.Dir(program.Path)) == "c-modules":
			suite.Slow(t)
			suite.CheckIn(t, program, "vm", "native", "O0", "evaluator")
		case slices.Contains(quickSample, program.Name()):
			suite.CheckIn(t, program, "vm", "native")
		default:
			suite.CheckIn(t, program, "vm")
		}
	})
}
