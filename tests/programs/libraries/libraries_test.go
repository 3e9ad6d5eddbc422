// Package libraries runs Debian's Lua libraries at real work.
package libraries

import (
	"testing"

	"github.com/neap-lua/neap/tests/harness"
	"github.com/neap-lua/neap/tests/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }

func TestPrograms(t *testing.T) {
	suite.Slow(t)
	suite.Each(t, ".", func(t *testing.T, program harness.Program) {
		suite.CheckIn(t, program, "vm", "native", "O0", "checked", "evaluator")
	})
}
