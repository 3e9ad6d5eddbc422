// Package leaks runs the test programs as checked builds, under valgrind and under the sanitizers.
package leaks

import (
	"testing"

	"github.com/neap-lua/neap/tests/harness"
	"github.com/neap-lua/neap/tests/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }

func TestPrograms(t *testing.T) {
	suite.Slow(t)
	suite.EachProgram(t, func(t *testing.T, program harness.Program) { suite.CheckIn(t, program, "checked", "stress") })
}
