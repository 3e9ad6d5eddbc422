// Package libraries runs Debian's Lua libraries at real work.
package libraries

import (
	"slices"
	"testing"

	"github.com/neap-lua/neap/tests/harness"
	"github.com/neap-lua/neap/tests/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }

// large lists those that take minutes to optimise and to run under valgrind.
var large = []string{"use-luacheck", "use-luaunit", "use-penlight"}

func TestPrograms(t *testing.T) {
	suite.Slow(t)
	suite.Each(t, ".", func(t *testing.T, program harness.Program) {
		if slices.Contains(large, program.Name()) {
			suite.CheckIn(t, program, "vm", "counted", "evaluator")
		} else {
			suite.CheckIn(t, program, "vm", "native", "O0", "checked", "evaluator")
		}
	})
}
