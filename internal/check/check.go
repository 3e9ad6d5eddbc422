// Package check runs a Lua program in several modes and compares the results.
//
// The modes of one program run one after another, from its folder and under its
// bare file name, so that their messages agree and their files do not collide.
// Builds and runs are child processes: a crash or a hang in any of them is a
// finding, not the end of the check. Only what Lua leaves open is ignored: addresses,
// the interpreter's own name before an error, and the lines of a traceback.
package check

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Checker holds what all programs of a check share.
type Checker struct {
	Neap      string // the path of the tool
	Modes     []Mode
	Arguments []string
	Input     *Input        // nil for none
	Timeout   time.Duration // of one run
	// MustSucceed makes any exit status but 0 a problem, even if every mode gives it.
	MustSucceed bool
}

// slowFactor is how much longer than a plain run a build or valgrind may take.
const slowFactor = 10

// Result is the verdict on one program.
type Result struct {
	Program  string    `json:"program"`
	Passed   bool      `json:"passed"`
	Seconds  float64   `json:"seconds"`
	Status   int       `json:"status"` // the exit status in the first mode that finished
	Error    string    `json:"error"`  // the first line of its error text, if that status is not 0
	Problems []Problem `json:"problems"`
}

// Problem is one reason why a program failed.
type Problem struct {
	Mode    string `json:"mode"`
	Summary string `json:"summary"`
	Detail  string `json:"detail"` // a diff, a stack or a command's output
}

func (p Problem) String() string {
	return strings.TrimRight(p.Mode+": "+p.Summary+"\n"+p.Detail, "\n")
}

// Check runs a program in every mode. An error means that the check itself could not be made.
func (c *Checker) Check(ctx context.Context, program string) (*Result, error) {
	start := time.Now()
	expected, err := os.ReadFile(ExpectedPath(program))
	hasExpected := err == nil
	if !hasExpected && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "neap-check-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	result := &Result{Program: program, Problems: []Problem{}}
	var first *outcome
	for _, mode := range c.Modes {
		current, problems := c.run(ctx, mode, program, scratch)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if current != nil {
			if first == nil {
				first, result.Status, result.Error = current, current.status, current.errorLine()
			}
			wantedName, wanted := first.mode, first.stdout
			if hasExpected {
				wantedName, wanted = filepath.Base(ExpectedPath(program)), hideAddresses(string(expected))
			}
			problems = append(problems, current.differences(first, wantedName, wanted)...)
			if c.MustSucceed && current.status != 0 {
				problems = append(problems, Problem{Summary: fmt.Sprintf("the exit status is %d", current.status), Detail: clip(current.stderr)})
			}
		}
		result.add(mode.Name, problems)
	}
	result.Passed, result.Seconds = len(result.Problems) == 0, time.Since(start).Seconds()
	return result, nil
}

// add records a mode's problems, naming it beside another mode that had the same one.
func (r *Result) add(mode string, problems []Problem) {
	for _, problem := range problems {
		same := slices.IndexFunc(r.Problems, func(p Problem) bool { return p.Summary == problem.Summary && p.Detail == problem.Detail })
		if same >= 0 {
			r.Problems[same].Mode += ", " + mode
			continue
		}
		problem.Mode = mode
		r.Problems = append(r.Problems, problem)
	}
}

// run gives no outcome if the program did not run to an end of its own.
func (c *Checker) run(ctx context.Context, mode Mode, program, scratch string) (*outcome, []Problem) {
	folder, name := filepath.Split(program)
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	command := process{folder: folder, environment: mode.Environment, input: c.Input, timeout: c.Timeout}
	if mode.Interpreter != nil {
		command.words = slices.Concat(mode.Interpreter, []string{name})
	} else {
		executable := filepath.Join(scratch, "program")
		built := process{
			words:  slices.Concat([]string{c.Neap, "build", "-o", executable}, mode.BuildFlags, []string{name}),
			folder: folder, environment: append([]string{"TMPDIR=" + scratch}, mode.Environment...), timeout: slowFactor * c.Timeout,
		}.run(ctx)
		if built.failure != "" || built.status != 0 {
			return nil, []Problem{{Summary: strings.TrimSpace("the build failed " + built.failure), Detail: clip(built.stderr)}}
		}
		command.words = []string{executable}
	}
	ownName := command.words[0]
	command.words = slices.Concat(mode.Emulator, command.words, c.Arguments)
	log := filepath.Join(scratch, "valgrind.xml")
	if mode.Valgrind {
		command.words = slices.Concat(valgrindCommand(log), command.words)
		command.timeout *= slowFactor
	}

	ended := command.run(ctx)
	var problems []Problem
	if mode.Valgrind && !ended.stopped {
		problems = valgrindProblems(log)
	}
	if ended.failure != "" {
		return nil, append(problems, Problem{Summary: "the run failed " + ended.failure, Detail: clip(ended.stderr)})
	}
	return &outcome{mode.Name, hideAddresses(ended.stdout), errorText(ended.stderr, ownName), ended.status}, problems
}
