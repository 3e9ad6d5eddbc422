package check

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/neap-lua/neap/internal/console"
	"github.com/neap-lua/neap/internal/safefile"
)

// Suite is one use of "neap check".
type Suite struct {
	Checker    // Run chooses its modes
	Paths      []string
	BuildFlags []string
	Against    []string // reference interpreters
	Jobs       int

	SkipVM, SkipValgrind bool
	JSON                 bool
	JUnit                string // a file to write
}

// Run checks every program and reports to output. A program that fails is an error.
func (s *Suite) Run(ctx context.Context, output, messages *console.Console) error {
	programs, err := Programs(s.Paths)
	if err != nil {
		return err
	}
	if err := s.chooseModes(); err != nil {
		return err
	}
	if err := s.checkReportPath(programs); err != nil {
		return err
	}
	results, err := s.checkAll(ctx, programs, output, messages)
	if err != nil {
		return err
	}

	failed := countFailed(results)
	if s.JSON {
		err = writeJSON(output, results)
	} else {
		_, err = fmt.Fprintf(output, "%d passed, %d failed\n", len(results)-failed, failed)
	}
	if s.JUnit != "" {
		err = errors.Join(err, writeJUnit(s.JUnit, results))
	}
	if err == nil && failed > 0 {
		err = fmt.Errorf("%d of %d programs failed", failed, len(results))
	}
	return err
}

func (s *Suite) chooseModes() error {
	// The first mode is the one that the others are compared with.
	for _, name := range s.Against {
		path, err := exec.LookPath(name)
		if err == nil {
			path, err = filepath.Abs(path)
		}
		if err != nil {
			return fmt.Errorf("--against: cannot find the interpreter %q", name)
		}
		s.Modes = append(s.Modes, Mode{Name: name, Interpreter: []string{path}})
	}
	if !s.SkipVM {
		s.Modes = append(s.Modes, VM(s.Neap))
	}
	checked := Checked(s.BuildFlags...)
	checked.Valgrind = !s.SkipValgrind
	if _, err := exec.LookPath("valgrind"); err != nil && checked.Valgrind {
		return errors.New("valgrind is not installed, so leaks cannot be traced; install it, or pass --skip-valgrind")
	}
	// Valgrind can replace malloc only in a shared C library.
	checked.BuildFlags = append(checked.BuildFlags, "--static=false")
	s.Modes = append(s.Modes, Native(s.BuildFlags...), checked)
	return nil
}

func (s *Suite) checkReportPath(programs []string) error {
	if s.JUnit == "" {
		return nil
	}
	inputs := slices.Clone(programs)
	for _, program := range programs {
		inputs = append(inputs, ExpectedPath(program))
	}
	if err := safefile.CheckNotInput(s.JUnit, inputs); err != nil {
		return err
	}
	return safefile.CheckWritable(s.JUnit)
}

const checking = "programs checked"

// checkAll prints each result as soon as those before it are known.
func (s *Suite) checkAll(ctx context.Context, programs []string, output, messages *console.Console) ([]*Result, error) {
	defer messages.ClearProgress()
	results := make([]*Result, len(programs))
	var mutex sync.Mutex
	done, printed := 0, 0
	messages.Progress(checking, done, len(programs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(s.Jobs)
	for i, program := range programs {
		group.Go(func() error {
			result, err := s.Check(ctx, program)
			if err != nil {
				return err
			}
			mutex.Lock()
			defer mutex.Unlock()
			results[i] = result
			messages.ClearProgress()
			for ; !s.JSON && printed < len(results) && results[printed] != nil; printed++ {
				writeText(output, results[printed])
			}
			if done++; done < len(programs) {
				messages.Progress(checking, done, len(programs))
			}
			return nil
		})
	}
	return results, group.Wait()
}
