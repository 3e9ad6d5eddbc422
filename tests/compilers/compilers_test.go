// Package compilers builds a sample of the test programs with each other C compiler.
package compilers

import (
	"os/exec"
	"path/filepath"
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

// Debian's C modules are for the host's own C library, so each compiler builds one of ours to load.
func TestCModule(t *testing.T) {
	programs, err := harness.Programs("testdata/module.lua")
	if err != nil {
		t.Fatal(err)
	}
	for _, compiler := range suite.Toolchains {
		t.Run(compiler, func(t *testing.T) {
			mode, folder := suite.Mode(t, compiler, programs[0].BuildFlags), t.TempDir()
			compile := exec.CommandContext(t.Context(), compiler, "-shared", "-fPIC", "-I../../runtime-c/src",
				"-o", filepath.Join(folder, "probe.so"), "../testdata/capi/probe.c")
			if output, err := compile.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			mode.Environment = append(mode.Environment, "LUA_CPATH="+filepath.Join(folder, "?.so"))
			suite.Check(t, programs[0], mode)
		})
	}
}
