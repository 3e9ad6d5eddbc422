// Package compilers builds a sample of the test programs with each other C compiler.
package compilers

import (
	"testing"

	"github.com/neap-lua/neap/tests/harness"
	"github.com/neap-lua/neap/tests/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }

// sample is what depends most on the platform.
var sample = []string{
	"origins/closure-escapes-inside-record", "semantics/yield-across-pcall", "semantics/error-through-frames-with-temporaries",
	"semantics/ephemeron-chains", "semantics/stack-overflow-caught-by-pcall", "semantics/nested-coroutines-overflow-cleanly",
	"semantics/negative-zero-and-nan", "semantics/integer-wraparound", "semantics/million-tail-calls-mutual",
	"semantics/string-number-coercion",
}

func TestSample(t *testing.T) {
	suite.Slow(t)
	for _, name := range sample {
		t.Run(name, func(t *testing.T) {
			programs, err := harness.Programs("../programs/" + name + ".lua")
			if err != nil {
				t.Fatal(err)
			}
			suite.CheckIn(t, programs[0], suite.Toolchains...)
		})
	}
}
