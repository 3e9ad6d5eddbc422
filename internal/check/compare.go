package check

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/aymanbagabas/go-udiff"
)

// outcome is what a program did in one mode, without what may differ between modes.
type outcome struct {
	mode           string
	stdout, stderr string
	status         int
}

// differences compares the output with wanted, and the rest with another mode's.
func (o *outcome) differences(other *outcome, wantedName, wanted string) []Problem {
	var problems []Problem
	if o.stdout != wanted {
		detail := diff(wantedName, wanted, o.stdout)
		if o.status != 0 && o.stderr == other.stderr {
			detail += fmt.Sprintf("exit status %d: %s", o.status, clip(o.stderr))
		}
		summary := "the output differs from " + wantedName
		if asSavedOnUnix(o.stdout) == asSavedOnUnix(wanted) {
			summary += ", only in CRLF line ends or a byte order mark"
		}
		problems = append(problems, Problem{Summary: summary, Detail: detail})
	}
	if o.stderr != other.stderr {
		problems = append(problems, Problem{Summary: "the error text differs from " + other.mode, Detail: diff(other.mode, other.stderr, o.stderr)})
	}
	if o.status != other.status {
		problems = append(problems, Problem{Summary: fmt.Sprintf("the exit status is %d, but %d in %s", o.status, other.status, other.mode)})
	}
	return problems
}

// errorLine returns the first line of the error text of a run that failed.
func (o *outcome) errorLine() string {
	if o.status == 0 {
		return ""
	}
	line, _, _ := strings.Cut(clip(o.stderr), "\n")
	return line
}

// asSavedOnUnix undoes what an editor or a checkout on Windows may do to a file.
func asSavedOnUnix(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(text, "\uFEFF"), "\r\n", "\n")
}

var (
	addressPattern   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(: |file \()0x[0-9a-f]{6,16}\b`) })
	tracebackPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^stack traceback:\n(\t.*\n?)*`) })
)

// hideAddresses blanks what tostring gives for an object. A word that is no type's
// name may be a __name, so only the length tells an address from a small number.
func hideAddresses(text string) string { return addressPattern().ReplaceAllString(text, "${1}0x?") }

// errorText returns standard error without tracebacks or the name of the program that printed it.
func errorText(stderr, command string) string {
	stderr = tracebackPattern().ReplaceAllString(hideAddresses(stderr), "")
	return strings.NewReplacer(command+": ", "", filepath.Base(command)+": ", "").Replace(stderr)
}

const (
	detailLines = 40
	detailWidth = 300
	// diffLines bounds what is compared after the first difference, and so the time taken.
	diffLines    = 500
	contextLines = 3
)

func diff(wantedName, wanted, got string) string {
	before, after := slices.Collect(strings.Lines(wanted)), slices.Collect(strings.Lines(got))
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	// Blank lines stand in for those that no hunk shows, and keep the numbering.
	start := max(same-contextLines, 0)
	window := func(lines []string) string {
		return strings.Repeat("\n", start) + strings.Join(lines[start:min(len(lines), same+diffLines)], "")
	}
	return clip(udiff.Unified(wantedName, "actual", window(before), window(after)))
}

// clip shortens text to a screenful, and spells out the characters that a terminal would act on.
func clip(text string) string {
	var clipped strings.Builder
	count := 0
	for line := range strings.Lines(text) {
		if count++; count > detailLines {
			clipped.WriteString("...\n")
			break
		}
		if line = strings.TrimSuffix(line, "\n"); len(line) > detailWidth {
			line = line[:detailWidth] + "..."
		}
		for _, r := range line {
			if unicode.IsControl(r) && r != '\t' {
				fmt.Fprintf(&clipped, `\x%02x`, r)
			} else {
				clipped.WriteRune(r)
			}
		}
		clipped.WriteByte('\n')
	}
	return clipped.String()
}
