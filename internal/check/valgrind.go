package check

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"os"
	"slices"
	"strings"
)

// valgrindCommand counts every kind of leak: the checked runtime lists all its
// objects, so a leaked one is "still reachable".
func valgrindCommand(log string) []string {
	return []string{
		"valgrind", "--quiet", "--leak-check=full", "--show-leak-kinds=all", "--errors-for-leak-kinds=all",
		"--num-callers=40", "--child-silent-after-fork=yes", "--vgdb=no", "--xml=yes",
		"--xml-file=" + strings.ReplaceAll(log, "%", "%%"),
	}
}

type valgrindError struct {
	Kind   string `xml:"kind"`
	What   string `xml:"what"`
	Detail string `xml:"xwhat>text"`
	Stacks []struct {
		Frames []valgrindFrame `xml:"frame"`
	} `xml:"stack"`
}

type valgrindFrame struct {
	Function string `xml:"fn"`
	File     string `xml:"file"`
	Line     int    `xml:"line"`
}

func (f valgrindFrame) isLua() bool {
	return f.File != "" && !slices.ContainsFunc([]string{".c", ".h", ".S"}, func(extension string) bool {
		return strings.HasSuffix(f.File, extension)
	}) && !strings.Contains(f.File, "neap:")
}

const (
	valgrindProblemLimit = 5
	valgrindFrameLimit   = 8
)

// valgrindProblems reads valgrind's log, and gives one problem for each Lua line at fault.
func valgrindProblems(log string) []Problem {
	var report struct {
		Errors []valgrindError `xml:"error"`
	}
	content, err := os.ReadFile(log)
	if err == nil {
		err = xml.Unmarshal(content, &report)
	}
	if err != nil && len(report.Errors) == 0 {
		return []Problem{{Summary: "valgrind left no readable report", Detail: err.Error()}}
	}

	// A fault with a Lua line is the more useful, and a leak often follows from another fault.
	rank := func(e valgrindError) int {
		switch {
		case !e.isLeak():
			return 0
		case e.luaLine() != "":
			return 1
		}
		return 2
	}
	slices.SortStableFunc(report.Errors, func(a, b valgrindError) int { return rank(a) - rank(b) })
	var problems []Problem
	for _, found := range report.Errors {
		problem := found.problem()
		if len(problems) < valgrindProblemLimit && !slices.ContainsFunc(problems, func(p Problem) bool { return p.Summary == problem.Summary }) {
			problems = append(problems, problem)
		}
	}
	return problems
}

func (e valgrindError) isLeak() bool { return strings.HasPrefix(e.Kind, "Leak_") }

func (e valgrindError) frames() []valgrindFrame {
	if len(e.Stacks) == 0 {
		return nil
	}
	return e.Stacks[0].Frames
}

func (e valgrindError) luaLine() string {
	for _, frame := range e.frames() {
		if frame.isLua() {
			return fmt.Sprintf(" at %s:%d", frame.File, frame.Line)
		}
	}
	return ""
}

func (e valgrindError) problem() Problem {
	summary := "memory error" + e.luaLine()
	if e.isLeak() {
		summary = "leak of a block allocated" + cmp.Or(e.luaLine(), " outside Lua code")
	}
	detail := cmp.Or(e.What, e.Detail) + "\n"
	for _, frame := range e.frames()[:min(len(e.frames()), valgrindFrameLimit)] {
		detail += "  " + cmp.Or(frame.Function, "?")
		if frame.File != "" {
			detail += fmt.Sprintf(" (%s:%d)", frame.File, frame.Line)
		}
		detail += "\n"
	}
	return Problem{Summary: summary, Detail: clip(detail)}
}
