package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/neap-lua/neap/lualib"
	"github.com/neap-lua/neap/tests/harness"
)

// measurement is the cost of one run.
type measurement struct {
	seconds   float64 // of CPU time, user and system
	mebibytes float64 // the peak resident size
}

type timer struct {
	settings
	scratch string
}

func newTimer(ctx context.Context, s settings) (*timer, error) {
	if err := harness.IsolateEnvironment(); err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "neap-bench-")
	if err != nil {
		return nil, err
	}
	t := &timer{s, scratch}
	if t.neap == "" {
		t.neap, err = harness.BuildTool(ctx, scratch)
	} else {
		t.neap, err = filepath.Abs(t.neap)
	}
	if err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

func (t *timer) close() { _ = os.RemoveAll(t.scratch) }

// compileModules makes a shared object of each C file beside the programs, for every mode to load.
func (t *timer) compileModules(ctx context.Context, programs []harness.Program) error {
	for _, program := range programs {
		sources, _ := filepath.Glob(filepath.Join(filepath.Dir(program.Path), "*.c"))
		for _, source := range sources {
			module := filepath.Join(t.scratch, strings.TrimSuffix(filepath.Base(source), ".c")+".so")
			compile := exec.CommandContext(ctx, "cc", "-O2", "-shared", "-fPIC", harness.PUCHeaders, "-o", module, source)
			if output, err := compile.CombinedOutput(); err != nil {
				return fmt.Errorf("compiling %s: %w\n%s", source, err, output)
			}
		}
	}
	return os.Setenv("LUA_CPATH", filepath.Join(t.scratch, "?.so")+";"+lualib.DefaultCPath())
}

// variant is one command that runs a program. A mode counts at its best variant.
type variant struct {
	mode  string
	words []string
}

// measure leaves out each mode that the program skips or that fails.
func (t *timer) measure(ctx context.Context, program harness.Program, modes []string) (map[string]measurement, error) {
	failed := map[string]error{}
	var variants []variant
	for _, mode := range modes {
		if !slices.Contains(program.Skipped, mode) {
			commands, err := t.commands(ctx, program, mode)
			failed[mode] = err
			for _, words := range commands {
				variants = append(variants, variant{mode, words})
			}
		}
	}

	best := map[string]measurement{}
	expected, known := program.Expected, t.scale == ""
	for range t.runs {
		for _, v := range variants {
			if failed[v.mode] != nil {
				continue
			}
			cost, output, err := t.time(ctx, filepath.Dir(program.Path), v.words)
			if err == nil && !known {
				expected, known = output, true
			}
			if err == nil && output != expected {
				err = errors.New("wrong output")
			}
			if failed[v.mode] = err; err != nil {
				delete(best, v.mode)
			} else if earlier, ok := best[v.mode]; !ok || cost.seconds < earlier.seconds {
				best[v.mode] = cost
			}
		}
	}

	var failures error
	for _, mode := range modes {
		if failed[mode] != nil {
			failures = errors.Join(failures, fmt.Errorf("%s, %s: %w", program.Name(), mode, failed[mode]))
		}
	}
	return best, failures
}

func (t *timer) commands(ctx context.Context, program harness.Program, mode string) ([][]string, error) {
	file := filepath.Base(program.Path)
	switch mode {
	case vmMode:
		return [][]string{{t.neap, "run", file}}, nil
	case luaMode:
		return [][]string{{t.lua, file}}, nil
	case luajitMode:
		return [][]string{{"luajit", file}, {"luajit", "-joff", file}}, nil
	}
	executable := filepath.Join(t.scratch, "program")
	build := exec.CommandContext(ctx, t.neap, slices.Concat([]string{"build", "-o", executable},
		program.BuildFlags, strings.Fields(t.flags), []string{file})...)
	build.Dir = filepath.Dir(program.Path)
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("the build failed: %w\n%s", err, output)
	}
	return [][]string{{executable}}, nil
}

// time asks GNU time for the peak memory: Linux would charge a direct child with
// this process's own.
func (t *timer) time(ctx context.Context, folder string, words []string) (measurement, string, error) {
	peakFile := filepath.Join(t.scratch, "peak")
	limit := fmt.Sprint(t.timeout.Seconds())
	command := exec.CommandContext(ctx, "timeout", slices.Concat(
		[]string{"--verbose", limit, "time", "--format=%M", "--output=" + peakFile}, words, strings.Fields(t.scale))...)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.Dir = folder
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		return measurement{}, "", fmt.Errorf("%w\n%.500s", err, stderr.String())
	}
	peak, err := os.ReadFile(peakFile)
	if err != nil {
		return measurement{}, "", err
	}
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(string(peak)), 64)
	seconds := (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()
	return measurement{seconds, kibibytes / 1024}, string(output), err
}
