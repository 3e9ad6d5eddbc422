package tests

import (
	"context"
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/neap-lua/neap/internal/check"
	"github.com/neap-lua/neap/tests/harness"
)

var chosenModes = flag.String("modes", "", "run the programs only in these modes, such as vm,native,clang")

// quickSample is what -short builds.
var quickSample = []string{
	"closure-escapes-inside-record", "yield-across-pcall", "error-through-frames-with-temporaries", "ephemeron-chains",
}

var buildEvaluator = sync.OnceValues(func() (string, error) {
	tool, err := buildTool()
	if err != nil {
		return "", err
	}
	path := filepath.Join(scratch, "evaluate")
	output, err := exec.CommandContext(context.Background(), tool, "build", "-o", path, "testdata/evaluate.lua").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("building the evaluator: %w\n%s", err, output)
	}
	return path, nil
})

// sanitizers are the flags of the stress mode.
const sanitizers = "-fsanitize=address,undefined -fno-sanitize-recover=all"

// modeNamed returns one of the ways in which the tests run a program.
func modeNamed(t *testing.T, name string, flags []string) check.Mode {
	t.Helper()
	mode := check.Native(flags...)
	switch name {
	case "native":
	case "vm":
		mode = check.VM(neapPath(t))
	case "O0":
		mode.BuildFlags = append(slices.Clone(flags), "-O0")
	case "checked":
		mode = check.Checked(flags...)
	case "stress":
		mode = check.Checked(flags...)
		mode.Valgrind = false
		mode.Environment = []string{"CFLAGS=" + sanitizers, "NEAP_STRESS=1"}
	case "evaluator":
		evaluator, err := buildEvaluator()
		if err != nil {
			t.Fatal(err)
		}
		mode = check.Mode{Interpreter: []string{evaluator}}
	default:
		if _, ok := otherToolchains[name]; !ok {
			t.Fatalf("unknown mode %q", name)
		}
		mode = toolchainMode(t, name, flags)
	}
	mode.Name = name
	return mode
}

// modesFor returns those of the named modes that the program and the flag -modes allow.
func modesFor(t *testing.T, program harness.Program, names ...string) []check.Mode {
	t.Helper()
	if *chosenModes != "" {
		names = strings.Split(*chosenModes, ",")
	}
	var modes []check.Mode
	for _, name := range names {
		skipped := slices.Contains(program.Skipped, name) || (name != "vm" && slices.Contains(program.Skipped, "native"))
		if !skipped {
			modes = append(modes, modeNamed(t, name, program.BuildFlags))
		}
	}
	return modes
}

func checkProgram(t *testing.T, program harness.Program, modes ...check.Mode) {
	t.Helper()
	if len(modes) == 0 {
		t.Skip("no mode applies")
	}
	checker := check.Checker{Neap: neapPath(t), Modes: modes, Timeout: hangLimit / 5}
	result, err := checker.Check(t.Context(), program.Path)
	switch {
	case err != nil:
		t.Fatal(err)
	case !result.Passed:
		t.Errorf("\n%s", result.Details())
	case result.Status != 0:
		t.Errorf("exit status %d", result.Status)
	}
}

// eachProgram runs a parallel subtest for each program under root.
func eachProgram(t *testing.T, root string, test func(*testing.T, harness.Program)) {
	t.Helper()
	programs, err := harness.Programs(root)
	if err != nil {
		t.Fatal(err)
	}
	for _, program := range programs {
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(program.Path), root+"/"), ".lua")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, program)
		})
	}
}

func TestPrograms(t *testing.T) {
	t.Parallel()
	eachProgram(t, "programs", func(t *testing.T, program harness.Program) {
		names := []string{"vm"}
		switch area := filepath.Base(filepath.Dir(program.Path)); {
		case area == "libraries" || area == "c-modules" || !testing.Short():
			slow(t, "valgrind")
			names = append(names, "native", "O0", "checked", "evaluator", "stress")
		case slices.Contains(quickSample, program.Name()):
			names = append(names, "native")
		}
		checkProgram(t, program, modesFor(t, program, names...)...)
	})
}

func TestBenchmarksGiveTheirOutput(t *testing.T) {
	t.Parallel()
	slow(t)
	eachProgram(t, "bench", func(t *testing.T, program harness.Program) {
		checkProgram(t, program, modesFor(t, program, "vm", "native")...)
	})
}
