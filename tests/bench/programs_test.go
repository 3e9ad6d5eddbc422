package main

import (
	"testing"

	"github.com/neap-lua/neap/tests/harness"
	"github.com/neap-lua/neap/tests/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }

func TestBenchmarksGiveTheirOutput(t *testing.T) {
	suite.Slow(t)
	suite.Each(t, "programs", func(t *testing.T, program harness.Program) { suite.CheckIn(t, program, "vm", "native") })
}
