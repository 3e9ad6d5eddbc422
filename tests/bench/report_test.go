package main

import (
	"encoding/xml"
	"strings"
	"testing"
)

var sample = report{modes: []string{nativeMode, luaMode}, rows: []row{
	{"alloc-a", map[string]measurement{nativeMode: {1, 10}, luaMode: {2, 40}}},
	{"alloc-<b>", map[string]measurement{nativeMode: {1, 10}, luaMode: {8, 10}}},
	{"mixed-failed", map[string]measurement{luaMode: {1, 1}}},
}}

func TestMeansAreGeometricAndShowWhatIsMissing(t *testing.T) {
	text := strings.Join(strings.Fields(sample.markdown()), " ")
	for _, want := range []string{"| alloc | 4.00 | 0.50 |", "| mixed | - | - |", "| all | 4.00 (2 of 3) | 0.50 (2 of 3) |"} {
		if !strings.Contains(text, want) {
			t.Errorf("the report lacks %q:\n%s", want, sample.markdown())
		}
	}
}

func TestPlotIsWellFormed(t *testing.T) {
	plot, err := sample.svg()
	if err != nil {
		t.Fatal(err)
	}
	var parsed struct {
		Texts []string `xml:"g>text"`
	}
	if err := xml.Unmarshal(plot, &parsed); err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(parsed.Texts, " "); !strings.HasSuffix(got, "alloc-<b> mixed-failed geometric mean 2.00 8.00 4.00") {
		t.Errorf("the plot's texts are %q", got)
	}
}
