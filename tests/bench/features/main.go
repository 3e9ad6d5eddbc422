// Features times each library function and language feature beside PUC Lua, at a small
// size and at 100 times it, and prints a Markdown table with the worst case first.
//
//	go run ./tests/bench/features [flags] [AREA]...
//
// An area is a file in cases, such as string or call; cases/measure.lua says what a case is.
// A mode's columns give its time over PUC Lua's at each size. Where the second is
// well above the first, its cost grows faster than PUC Lua's.
package main

import (
	"cmp"
	"context"
	"embed"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/neap-lua/neap/tests/harness"
)

//go:embed cases
var caseFiles embed.FS

var allAreas = []string{"call", "coroutine", "math", "memory", "pattern", "string", "system", "table"}

type settings struct {
	modes, match, neap, lua string
	seconds                 float64
}

// timing is one case in one mode, at the small size and the large.
type timing struct {
	name        string
	nanoseconds [2]float64
	results     [2]string
}

// row is one case: PUC Lua's timing, and each mode's ratios to it.
type row struct {
	timing
	ratios []float64
}

func main() {
	var s settings
	flag.StringVar(&s.modes, "modes", "native,vm", "the modes to time")
	flag.StringVar(&s.match, "run", "", "time only the cases whose names match this Lua `pattern`")
	flag.StringVar(&s.neap, "neap", "", "time this `tool` instead of building one")
	flag.StringVar(&s.lua, "lua", "lua5.4", "the reference `interpreter`")
	flag.Float64Var(&s.seconds, "seconds", 0.02, "the least CPU time of one measurement")
	flag.Parse()
	areas := flag.Args()
	if len(areas) == 0 {
		areas = allAreas
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, s, areas, os.Stdout)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "features:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, s settings, areas []string, output io.Writer) error {
	folder, err := os.MkdirTemp("", "neap-features-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	cases, _ := fs.Sub(caseFiles, "cases") // the name is valid
	if err := cmp.Or(harness.IsolateEnvironment(), os.CopyFS(folder, cases)); err != nil {
		return err
	}
	if s.neap == "" {
		s.neap, err = harness.BuildTool(ctx, folder)
	} else {
		s.neap, err = filepath.Abs(s.neap)
	}
	if err != nil {
		return err
	}
	var rows []row
	for _, area := range areas {
		measured, err := s.compare(ctx, folder, area+".lua")
		if err != nil {
			return fmt.Errorf("%s: %w", area, err)
		}
		rows = append(rows, measured...)
	}
	printTable(output, strings.Split(s.modes, ","), rows)
	return nil
}

func (s settings) compare(ctx context.Context, folder, file string) ([]row, error) {
	reference, err := s.time(ctx, folder, s.lua, file)
	if err != nil || len(reference) == 0 {
		return nil, err
	}
	rows := make([]row, len(reference))
	for mode := range strings.SplitSeq(s.modes, ",") {
		timings, err := s.timeMode(ctx, folder, file, mode)
		if err != nil {
			return nil, err
		}
		for i, want := range reference {
			if i >= len(timings) || timings[i].results != want.results {
				return nil, fmt.Errorf("%s gives a wrong result for %q", mode, want.name)
			}
			rows[i].timing = want
			for size, nanoseconds := range timings[i].nanoseconds {
				rows[i].ratios = append(rows[i].ratios, nanoseconds/want.nanoseconds[size])
			}
		}
	}
	return rows, nil
}

func (s settings) timeMode(ctx context.Context, folder, file, mode string) ([]timing, error) {
	switch mode {
	case "vm":
		return s.time(ctx, folder, s.neap, "run", file)
	case "native":
		if _, err := command(ctx, folder, s.neap, "build", "-o", "program", file); err != nil {
			return nil, err
		}
		return s.time(ctx, folder, "./program")
	}
	return nil, fmt.Errorf("unknown mode %q; the modes are native and vm", mode)
}

func (s settings) time(ctx context.Context, folder string, words ...string) ([]timing, error) {
	output, err := command(ctx, folder, append(words, s.match, fmt.Sprint(s.seconds))...)
	if err != nil {
		return nil, err
	}
	var timings []timing
	for line := range strings.Lines(output) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		if len(fields) != 5 {
			return nil, fmt.Errorf("%s printed %q", words[0], line)
		}
		t := timing{name: fields[0], results: [2]string{fields[2], fields[4]}}
		for size := range t.nanoseconds {
			if t.nanoseconds[size], err = strconv.ParseFloat(fields[1+2*size], 64); err != nil {
				return nil, err
			}
		}
		timings = append(timings, t)
	}
	return timings, nil
}

func command(ctx context.Context, folder string, words ...string) (string, error) {
	process := exec.CommandContext(ctx, words[0], words[1:]...)
	process.Dir = folder
	var stderr strings.Builder
	process.Stderr = &stderr
	output, err := process.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%.1000s", strings.Join(words, " "), err, stderr.String())
	}
	return string(output), nil
}

func printTable(output io.Writer, modes []string, rows []row) {
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(slices.Max(b.ratios), slices.Max(a.ratios)) })
	fmt.Fprintf(output, "| %-40s | %10s | %10s |", "case", "PUC, ns", "at 100x")
	for _, mode := range modes {
		fmt.Fprintf(output, " %7s | %7s |", mode, "at 100x")
	}
	fmt.Fprintln(output, "\n|"+strings.Repeat(" --- |", 3+2*len(modes)))
	for _, r := range rows {
		fmt.Fprintf(output, "| %-40s | %10.2f | %10.2f |", r.name, r.nanoseconds[0], r.nanoseconds[1])
		for _, ratio := range r.ratios {
			fmt.Fprintf(output, " %7.2f |", ratio)
		}
		fmt.Fprintln(output)
	}
}
