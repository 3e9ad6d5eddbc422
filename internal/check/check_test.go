//go:build unix

package check

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// script returns a mode in which a shell script stands in for an interpreter.
func script(name, text string) Mode { return Mode{Name: name, Interpreter: []string{"sh", "-c", text}} }

func details(t *testing.T, checker Checker, expected string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program.lua")
	if expected != "" {
		if err := os.WriteFile(ExpectedPath(program), []byte(expected), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if checker.Timeout == 0 {
		checker.Timeout = time.Minute
	}
	result, err := checker.Check(t.Context(), program)
	if err != nil {
		t.Fatal(err)
	}
	if result.Passed != (result.Details() == "") {
		t.Errorf("passed is %v, with the problems %q", result.Passed, result.Details())
	}
	return result.Details()
}

func TestVerdicts(t *testing.T) {
	for _, test := range []struct{ name, first, second, expected, want string }{
		{"agreement", `echo $0`, `echo program.lua`, "program.lua\n", ""},
		{"addresses", `echo table: 0x55aa55aa55aa`, `echo table: 0xc000012340`, "", ""},
		{"small numbers", `echo n: 0x10`, `echo n: 0x11`, "", "b: the output differs from a"},
		{"tracebacks", `printf 'sh: x\nstack traceback:\n\tone\n' >&2`, `printf 'x\nstack traceback:\n\ttwo\n' >&2`, "", ""},
		{"output", `seq 9`, `seq 9 | sed s/8/x/`, "", "@@ -5,5 +5,5 @@\n     5\n     6\n     7\n    -8\n    +x\n"},
		{"last newline", `echo x`, `printf x`, "", "No newline at end of file"},
		{"expected file", `echo x`, `echo x`, "y\n", "a, b: the output differs from program.out"},
		{"error text", `echo x >&2`, `echo y >&2`, "", "b: the error text differs from a"},
		{"status", `exit 1`, `exit 2`, "", "b: the exit status is 2, but 1 in a"},
		{"crash", `kill -SEGV $$`, `kill -SEGV $$`, "", "a, b: the run failed (signal: segmentation fault"},
		{"flood", `true`, `yes`, "", "b: the run failed (wrote more than 64 MiB)"},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := details(t, Checker{Modes: []Mode{script("a", test.first), script("b", test.second)}}, test.expected)
			if !strings.Contains(got, test.want) || (test.want == "" && got != "") {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestTimeout(t *testing.T) {
	got := details(t, Checker{Modes: []Mode{script("a", "sleep 1000 & wait")}, Timeout: 10 * time.Millisecond}, "")
	if got != "a: the run failed (timed out after 10ms)\n" {
		t.Errorf("got %q", got)
	}
}

func TestEveryModeReadsAnInputThatNeverEnds(t *testing.T) {
	silent, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	checker := Checker{
		Modes:     []Mode{script("a", `head -n 1; echo $1`), script("b", `head -n 1; echo $1`)},
		Arguments: []string{"argument"}, Input: NewInput(io.MultiReader(strings.NewReader("line\n"), silent)),
	}
	if got := details(t, checker, "line\nargument\n"); got != "" {
		t.Error(got)
	}
}

func TestAnExpectedOutputFromWindowsIsNamedAsSuch(t *testing.T) {
	got := &outcome{stdout: "a\n"}
	for wanted, named := range map[string]bool{"a\r\n": true, "\uFEFFa\n": true, "b\r\n": false} {
		if problems := got.differences(got, "x.out", wanted); len(problems) != 1 || strings.Contains(problems[0].Summary, "CRLF") != named {
			t.Errorf("%q: got %v", wanted, problems)
		}
	}
}
