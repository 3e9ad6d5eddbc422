package suite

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

// Toolchains are the modes that are named after a C compiler other than cc.
var Toolchains = []string{"clang", "tcc", "musl-gcc", crossCompiler}

const crossCompiler = "aarch64-linux-gnu-gcc"

var buildEvaluator = sync.OnceValues(func() (string, error) {
	tool, err := buildTool()
	if err != nil {
		return "", err
	}
	path := filepath.Join(scratch, "evaluate")
	build := exec.CommandContext(context.Background(), tool, "build", "-o", path, "evaluate.lua")
	build.Dir = filepath.Join(root(), "tests", "testdata")
	build.Env = append(build.Environ(), Optimised)
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the evaluator: %w\n%s", err, output)
	}
	return path, nil
})

// Mode returns one of the ways in which the tests run a program.
func Mode(t *testing.T, name string, flags []string) check.Mode {
	t.Helper()
	mode := check.Native(flags...)
	switch name {
	case "vm":
		mode = check.VM(Neap(t))
	case "native":
		if !testing.Short() { // which compiles the runtime only once
			mode.Environment = []string{Optimised}
		}
	case "O0":
		mode.BuildFlags = append(slices.Clone(flags), "-O0")
	case "checked":
		Slow(t, "valgrind")
		mode = check.Checked(flags...)
	case "counted":
		mode = check.Checked(flags...)
		mode.Valgrind = false
	case "stress":
		mode = check.Checked(flags...)
		mode.Valgrind = false
		mode.Environment = []string{Sanitized, "NEAP_STRESS=1"}
	case "evaluator":
		evaluator, err := buildEvaluator()
		if err != nil {
			t.Fatal(err)
		}
		mode = check.Mode{Interpreter: []string{evaluator}}
	default:
		if !slices.Contains(Toolchains, name) {
			t.Fatalf("unknown mode %q", name)
		}
		Slow(t, name)
		mode.Environment = []string{"CC=" + name, Optimised}
		if name == crossCompiler {
			Slow(t, "qemu-aarch64")
			mode.Emulator = []string{"qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"}
		}
	}
	mode.Name = name
	return mode
}

// CheckIn checks a program in those of the named modes that it does not skip. The flag -modes replaces the names.
func CheckIn(t *testing.T, program harness.Program, names ...string) {
	t.Helper()
	if *chosenModes != "" {
		names = strings.Split(*chosenModes, ",")
	}
	var modes []check.Mode
	for _, name := range names {
		skipped := slices.Contains(program.Skipped, name) || (name != "vm" && slices.Contains(program.Skipped, "native"))
		if !skipped {
			modes = append(modes, Mode(t, name, program.BuildFlags))
		}
	}
	Check(t, program, modes...)
}

// Check fails unless a program gives its expected output and status 0 in each mode.
func Check(t *testing.T, program harness.Program, modes ...check.Mode) {
	t.Helper()
	if len(modes) == 0 {
		t.Skip("no mode applies")
	}
	checker := check.Checker{Neap: Neap(t), Modes: modes, Timeout: HangLimit / 5}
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

// Each runs a parallel subtest for each program under a folder.
func Each(t *testing.T, folder string, test func(*testing.T, harness.Program)) {
	t.Helper()
	programs, err := harness.Programs(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, program := range programs {
		name := strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(program.Path), folder+"/"), ".lua")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, program)
		})
	}
}

// EachProgram is Each for tests/programs, less the libraries, which take long and have their own test.
func EachProgram(t *testing.T, test func(*testing.T, harness.Program)) {
	t.Helper()
	areas, _ := filepath.Glob(filepath.Join(root(), "tests", "programs", "*"))
	for _, area := range areas {
		if name := filepath.Base(area); filepath.Ext(name) == "" && name != "libraries" {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				Each(t, area, test)
			})
		}
	}
}
