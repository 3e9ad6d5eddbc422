package fates_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/neap-lua/neap/internal/golden"
	"github.com/neap-lua/neap/internal/native"
	"github.com/neap-lua/neap/lower"
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/ownership/fates"
)

func explain(t *testing.T, source []byte, options native.Options) *fates.Report {
	t.Helper()
	chunk, err := lower.Source("@test.lua", source, lower.Options{})
	if err != nil {
		t.Fatal(err)
	}
	explanation, err := native.Explain(&ir.Program{Main: chunk}, options)
	if err != nil {
		t.Fatal(err)
	}
	return explanation.Report
}

var disabling = regexp.MustCompile(`(?m)^-- disable: (.*)$`)

// In testdata, a comment "--> PATTERN" has to match what is reported of an item on its line.
// A line "-- disable: PASS..." leaves passes out.
func TestFatesAndReasons(t *testing.T) {
	for path, source := range golden.Sources(t, "testdata/*.lua") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			options := native.Options{Optimise: true}
			if match := disabling.FindSubmatch(source); match != nil {
				options.Disabled = strings.Fields(string(match[1]))
			}
			module, reported := explain(t, source, options).Modules[0], map[int]string{}
			for _, item := range module.Items {
				reported[item.Line] += fmt.Sprintf("%s: %s; %s", item.Title(), item.Verdict(), item.Detail)
				for _, note := range append(item.Reasons, item.Frees...) {
					reported[item.Line] += fmt.Sprintf("; %+d %s", note.Line-item.Line, note.Text)
				}
				reported[item.Line] += "\n"
			}
			for i, line := range module.Lines() {
				if _, want, isClaim := strings.Cut(line, "--> "); isClaim && !regexp.MustCompile(want).MatchString(reported[i+1]) {
					t.Errorf("line %d: want %s, got\n%s", i+1, want, reported[i+1])
				}
			}
		})
	}
}

func TestTextPointsAtItemsOnAwkwardLines(t *testing.T) {
	source := "print('é\x1b',\t{})\r\nprint('" + strings.Repeat("x", 113) + "', {})"
	var text strings.Builder
	explain(t, []byte(source), native.Options{}).WriteText(&text)
	for _, want := range []string{
		"   1 | print('é ', {})\n     |             ^ table",
		"   2 | ', {})\n     |    ^ table",
	} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("want\n%s\nin\n%s", want, &text)
		}
	}
}
