// Bench times Lua programs under Neap, PUC Lua and LuaJIT, and prints a Markdown report.
//
//	go run ./tests/bench [flags] [FILE or FOLDER]...
//
// Each program's output is checked against its .out. Its group is the start of
// its name, up to the first hyphen. The modes take turns, and each counts at the
// least CPU time of its runs, so that a busy machine disturbs the ratios little.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/neap-lua/neap/internal/safefile"
	"github.com/neap-lua/neap/tests/harness"
)

// The modes. The others' speed and memory are given relative to PUC Lua's.
const (
	nativeMode = "native"
	vmMode     = "vm"
	luaMode    = "lua"
	luajitMode = "luajit"
)

var allModes = []string{nativeMode, vmMode, luaMode, luajitMode}

type settings struct {
	modes, match, plot string
	neap, lua, flags   string
	scale              string
	runs               int
	timeout            time.Duration
}

func main() {
	var s settings
	flag.StringVar(&s.modes, "modes", strings.Join(allModes, ","), "the modes to time")
	flag.StringVar(&s.match, "run", "", "time only the programs whose names match this `regexp`")
	flag.IntVar(&s.runs, "runs", 3, "runs of each program in each mode")
	flag.StringVar(&s.scale, "scale", "", "pass this `argument` to each program; the modes are then compared with each other")
	flag.StringVar(&s.plot, "plot", "", "write an SVG plot to this `file`")
	flag.StringVar(&s.neap, "neap", "", "time this `tool` instead of building one")
	flag.StringVar(&s.lua, "lua", "lua5.4", "the reference `interpreter`")
	flag.StringVar(&s.flags, "flags", "", "further `flags` for neap build")
	flag.DurationVar(&s.timeout, "timeout", 2*time.Minute, "the longest that one run may take")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, s, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, s settings, paths []string) error {
	modes := strings.Split(s.modes, ",")
	for _, mode := range modes {
		if !slices.Contains(allModes, mode) {
			return fmt.Errorf("unknown mode %q; the modes are %s", mode, strings.Join(allModes, ", "))
		}
	}
	programs, err := selectPrograms(paths, s.match)
	if err != nil {
		return err
	}
	timer, err := newTimer(ctx, s)
	if err != nil {
		return err
	}
	defer timer.close()
	if err := timer.compileModules(ctx, programs); err != nil {
		return err
	}

	results := report{modes: modes}
	var failures error
	for i, program := range programs {
		fmt.Fprintf(os.Stderr, "%d of %d: %s\n", i+1, len(programs), program.Name())
		measured, err := timer.measure(ctx, program, modes)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		failures = errors.Join(failures, err)
		results.rows = append(results.rows, row{program.Name(), measured})
	}
	fmt.Print(results.markdown())
	if s.plot != "" {
		plot, err := results.svg()
		if err == nil {
			err = safefile.Write(s.plot, plot, 0o666)
		}
		failures = errors.Join(failures, err)
	}
	return failures
}

func selectPrograms(paths []string, match string) ([]harness.Program, error) {
	if len(paths) == 0 {
		paths = []string{"tests/bench/programs"}
	}
	pattern, err := regexp.Compile(match)
	if err != nil {
		return nil, err
	}
	programs, err := harness.Programs(paths...)
	if err != nil {
		return nil, err
	}
	programs = slices.DeleteFunc(programs, func(p harness.Program) bool { return !pattern.MatchString(p.Name()) })
	if len(programs) == 0 {
		return nil, fmt.Errorf("no program's name matches %q", match)
	}
	return programs, nil
}
