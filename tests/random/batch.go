package main

import (
	"context"
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

//go:embed screen.lua
var screenSource string

const (
	runTimeout   = time.Minute
	buildTimeout = 20 * time.Minute
)

// mode is a way to run programs, to be compared with the reference interpreter.
type mode struct {
	name       string
	isNative   bool
	buildFlags []string
	cFlags     string // added to CFLAGS
	variables  []string
}

var allModes = []mode{
	{name: "vm"},
	{name: "native", isNative: true},
	{name: "O0", isNative: true, buildFlags: []string{"-O0"}},
	{name: "checked", isNative: true, buildFlags: []string{"--checked"}},
	{name: "stress", isNative: true, buildFlags: []string{"--checked"}, variables: []string{"NEAP_STRESS=1"}},
	{name: "sanitized", isNative: true, buildFlags: []string{"--checked"}, cFlags: "-fsanitize=address,undefined -fno-sanitize-recover=all"},
}

// The symptoms of a failure. Shrinking keeps the symptom.
const (
	buildFails  = "the build fails"
	runFails    = "the run fails"
	wrongOutput = "the output differs"
)

// failure is the fewest programs that were seen to go wrong together, usually one.
type failure struct {
	programs        []program
	mode            mode
	symptom, detail string
}

// runner runs batches of programs, one command at a time, as the modules of one main program.
type runner struct {
	neap, lua string
	folder    string         // scratch space
	masked    *regexp.Regexp // the output that is not compared
}

const (
	// unspecified matches what Lua leaves to the implementation: addresses and the sign of NaN.
	unspecified = `0x[0-9a-f]+|-?nan`
	// divisionLine matches the line of a division by zero, which Debian's Lua 5.4.4 gets wrong.
	divisionLine = `|\d+: attempt to (divide by zero|perform 'n%)`
)

func newRunner(ctx context.Context, neap, lua, folder string) (*runner, error) {
	r := &runner{neap, lua, folder, regexp.MustCompile(unspecified)}
	version, err := r.command(ctx, runTimeout, nil, lua, "-v")
	if strings.HasPrefix(version, "Lua 5.4.4") {
		r.masked = regexp.MustCompile(unspecified + divisionLine)
	}
	return r, err
}

// driver returns the main program. It runs the program that its argument names, or else all.
// It calls require directly: the compiler takes any other use for a way to change the libraries.
func driver(programs []program) string {
	var modules strings.Builder
	var last string
	for _, p := range programs {
		if p.isMain {
			last = fmt.Sprintf("if only and only ~= %q then return end\n%s", p.name, p.source())
		} else {
			fmt.Fprintf(&modules, "if not only or only == %[1]q then report(%[1]q, pcall(function() require %[1]q end)) end\n", p.name)
		}
	}
	return "local only = ...\nlocal function report(name, ok, message) print(name, ok or message) end\n" + modules.String() + last
}

func write(folder string, programs []program) error {
	err := os.WriteFile(filepath.Join(folder, "main.lua"), []byte(driver(programs)), 0o666)
	for _, p := range programs {
		if err == nil {
			err = os.WriteFile(filepath.Join(folder, p.name+".lua"), []byte(p.source()), 0o666)
		}
	}
	return err
}

// uncaughtError matches all that a program writes to standard error when an error ends it.
var uncaughtError = regexp.MustCompile(`^[^:]*: (.*\n)stack traceback:\n(\t.*\n)*$`)

// command returns a command's output, with the message of any Lua error that ended it.
func (r *runner) command(ctx context.Context, timeout time.Duration, variables []string, words ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Dir = r.folder
	command.Env = append(command.Environ(), variables...)
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		uncaught := uncaughtError.FindStringSubmatch(stderr.String())
		if command.ProcessState.ExitCode() != 1 || uncaught == nil || slices.Contains(words, "build") {
			return "", fmt.Errorf("%w\n%.2000s", err, stderr.String())
		}
		output = append(output, uncaught[1]...)
	}
	return r.masked.ReplaceAllString(string(output), "?"), nil
}

// screen returns the programs that are fit to compare, and how many lines those run.
func (r *runner) screen(ctx context.Context, programs []program) (fit []program, lines int, err error) {
	if err := write(r.folder, programs); err != nil {
		return nil, 0, err
	}
	if err := os.WriteFile(filepath.Join(r.folder, "screen.lua"), []byte(screenSource), 0o666); err != nil {
		return nil, 0, err
	}
	words := []string{r.lua, "screen.lua"}
	for _, p := range programs {
		words = append(words, p.name)
	}
	output, err := r.command(ctx, runTimeout, nil, words...)
	counts := strings.Fields(output)
	if err != nil || len(counts) != len(programs) {
		return nil, 0, fmt.Errorf("screening from %s with %s: %w", programs[0].name, r.lua, err)
	}
	for i, p := range programs {
		if count, _ := strconv.Atoi(counts[i]); count > 0 {
			fit, lines = append(fit, p), lines+count
		}
	}
	return fit, lines, nil
}

// compare returns the failures of programs in a mode.
func (r *runner) compare(ctx context.Context, programs []program, m mode) ([]failure, error) {
	if err := write(r.folder, programs); err != nil {
		return nil, err
	}
	words := []string{r.neap, "run", "main.lua"}
	if m.isNative {
		words = []string{"./main"}
		build := slices.Concat([]string{r.neap, "build", "--no-eval", "-o", "main"}, m.buildFlags, []string{"main.lua"})
		if _, err := r.command(ctx, buildTimeout, []string{"CFLAGS=" + os.Getenv("CFLAGS") + " " + m.cFlags}, build...); err != nil {
			return r.bisect(ctx, failure{programs, m, buildFails, err.Error()})
		}
	}
	together, err := r.compareRun(ctx, programs, m, words)
	if together == nil || len(programs) == 1 {
		return together, err
	}
	var failures []failure
	for i, p := range programs {
		alone, err := r.compareRun(ctx, programs[i:i+1], m, words, p.name)
		if err != nil {
			return nil, err
		}
		failures = append(failures, alone...)
	}
	if failures == nil {
		return together, nil
	}
	return failures, nil
}

// bisect looks for one program that is enough to break a build.
func (r *runner) bisect(ctx context.Context, whole failure) ([]failure, error) {
	if len(whole.programs) > 1 {
		for half := range slices.Chunk(whole.programs, (len(whole.programs)+1)/2) {
			if failures, err := r.compare(ctx, half, whole.mode); failures != nil || err != nil {
				return failures, err
			}
		}
	}
	return []failure{whole}, ctx.Err()
}

// compareRun returns one failure or none.
func (r *runner) compareRun(ctx context.Context, programs []program, m mode, words []string, arguments ...string) ([]failure, error) {
	want, err := r.command(ctx, runTimeout, nil, slices.Concat([]string{r.lua, "main.lua"}, arguments)...)
	if err != nil {
		return nil, fmt.Errorf("running from %s with %s: %w", programs[0].name, r.lua, err)
	}
	// Shrinking a program that hangs waits this long at every step.
	patience := 5*time.Second + time.Duration(len(programs))*time.Second/2
	got, err := r.command(ctx, patience, m.variables, slices.Concat(words, arguments)...)
	switch {
	case err != nil:
		return []failure{{programs, m, runFails, err.Error()}}, ctx.Err()
	case got != want:
		return []failure{{programs, m, wrongOutput, firstDifference(got, want)}}, nil
	}
	return nil, nil
}

func firstDifference(got, want string) string {
	gotLines, wantLines := strings.Split(got+"(the end)", "\n"), strings.Split(want+"(the end)", "\n")
	line := 0
	for line < min(len(gotLines), len(wantLines))-1 && gotLines[line] == wantLines[line] {
		line++
	}
	return fmt.Sprintf("line %d\n   got: %.300s\n  want: %.300s", line+1, gotLines[line], wantLines[line])
}
