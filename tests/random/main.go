// Random writes Lua programs from seeds, compares Neap with PUC Lua on them, and
// shrinks those that fail.
//
//	go run ./tests/random [flags]
//
// A program is a tree of expanded rules (grammar/*.rules). Each variable has a kind,
// such as a list or a function from numbers to numbers, and the rules keep to what Lua
// defines for that kind, so every implementation has to print the same. The reference
// interpreter first screens out programs that cost too much. The rest become the modules
// of one main program, since starting a process or a C compiler costs more than one of them.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/neap-lua/neap/tests/harness"
)

// defaultBatch is few enough programs for all of their code to be optimised for speed.
const defaultBatch = 10

type settings struct {
	first, count, batch uint64
	modes, keep         string
	neap, lua           string
	shrinks             int
}

func main() {
	var s settings
	flag.Uint64Var(&s.first, "seed", 0, "the first seed")
	flag.Uint64Var(&s.count, "count", 1000, "how many seeds")
	flag.Uint64Var(&s.batch, "batch", defaultBatch, "programs to an executable")
	flag.StringVar(&s.modes, "modes", "vm,native,O0,checked", "the modes to compare with the reference; there are also stress and sanitized")
	flag.StringVar(&s.keep, "keep", "random-failures", "the `folder` for programs that fail")
	flag.StringVar(&s.neap, "neap", "", "test this `tool` instead of building one")
	flag.StringVar(&s.lua, "lua", "lua5.4", "the reference `interpreter`")
	flag.IntVar(&s.shrinks, "shrink", 3, "shrink at most this many failures")
	show := flag.Bool("print", false, "print the first seed's program, and run nothing")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	rules, err := loadGrammar(grammarFiles)
	if err == nil && *show {
		fmt.Print(rules.generate(s.first).source())
	} else if err == nil {
		err = run(ctx, rules, s, os.Stdout)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "random:", err)
		os.Exit(1)
	}
}

// campaign is one run over a range of seeds.
type campaign struct {
	settings
	rules                     grammar
	runner                    *runner
	output                    io.Writer
	compared, lines, failures int
}

func run(ctx context.Context, rules grammar, s settings, output io.Writer) error {
	modes, err := selectModes(s.modes)
	if err != nil {
		return err
	}
	if s.batch == 0 {
		return errors.New("a batch needs at least one program")
	}
	if err := harness.IsolateEnvironment(); err != nil {
		return err
	}
	folder, err := os.MkdirTemp("", "neap-random-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	if s.neap == "" {
		s.neap, err = harness.BuildTool(ctx, folder)
	} else {
		s.neap, err = filepath.Abs(s.neap)
	}
	c := &campaign{settings: s, rules: rules, output: output}
	if err == nil {
		c.runner, err = newRunner(ctx, s.neap, s.lua, folder)
	}
	if err != nil {
		return err
	}
	for seed, end := s.first, s.first+s.count; seed < end && err == nil; seed += s.batch {
		err = c.runBatch(ctx, seed, min(seed+s.batch, end), modes)
	}
	fmt.Fprintf(output, "%d programs compared in %s; they run %d lines on average; %d failures\n",
		c.compared, s.modes, c.lines/max(c.compared, 1), c.failures)
	if err == nil && c.failures > 0 {
		err = fmt.Errorf("the programs that fail are in %s", s.keep)
	}
	return err
}

func selectModes(names string) ([]mode, error) {
	var modes []mode
	for name := range strings.SplitSeq(names, ",") {
		index := slices.IndexFunc(allModes, func(m mode) bool { return m.name == name })
		if index < 0 {
			return nil, fmt.Errorf("unknown mode %q", name)
		}
		modes = append(modes, allModes[index])
	}
	return modes, nil
}

func (c *campaign) runBatch(ctx context.Context, first, end uint64, modes []mode) error {
	var programs []program
	for seed := first; seed < end; seed++ {
		programs = append(programs, c.rules.generate(seed))
	}
	programs[0].isMain = true
	programs, lines, err := c.runner.screen(ctx, programs)
	if err != nil || len(programs) == 0 {
		return err
	}
	for _, m := range modes {
		failures, err := c.runner.compare(ctx, programs, m)
		if err != nil {
			return err
		}
		for _, f := range failures {
			if err := c.report(ctx, f); err != nil {
				return err
			}
		}
	}
	c.compared, c.lines = c.compared+len(programs), c.lines+lines
	return nil
}

// report prints a failure and keeps its programs.
func (c *campaign) report(ctx context.Context, f failure) error {
	if c.failures++; c.failures <= c.shrinks && len(f.programs) == 1 {
		f = c.shrink(ctx, f)
		defer fmt.Fprintln(c.output, f.programs[0].source())
	}
	folder := filepath.Join(c.keep, f.programs[0].name+"-"+f.mode.name)
	fmt.Fprintf(c.output, "%s: %s: %s\n", folder, f.symptom, f.detail)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return write(folder, f.programs)
}

func (c *campaign) shrink(ctx context.Context, f failure) failure {
	c.rules.shrink(f.programs[0].tree, func(tree *node) bool {
		fit, _, err := c.runner.screen(ctx, []program{{f.programs[0].name, tree, f.programs[0].isMain}})
		if err != nil || len(fit) == 0 {
			return false
		}
		failures, err := c.runner.compare(ctx, fit, f.mode)
		if err != nil || len(failures) == 0 || failures[0].symptom != f.symptom {
			return false
		}
		f = failures[0]
		return true
	})
	return f
}
