package native

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/neap-lua/neap/internal/golden"
)

var keep = flag.String("keep", "", "write the programs of BenchmarkScale to this `folder`, to time neap build on them")

// BenchmarkScale reports the CPU seconds of each stage, for each shape of program at two
// sizes. A stage that is linear takes ten times as long on the second.
func BenchmarkScale(b *testing.B) {
	for path, shape := range golden.Sources(b, "testdata/scale/*.lua") {
		for _, lines := range []int{10000, 100000} {
			name := fmt.Sprintf("%s-%d.lua", strings.TrimSuffix(filepath.Base(path), ".lua"), lines)
			b.Run(name, func(b *testing.B) { measureStages(b, name, stretch(string(shape), lines)) })
		}
	}
}

var repeated = regexp.MustCompile(`(?s)-- repeat\n(.*?) *-- end\n`)

// stretch repeats each text between "-- repeat" and "-- end" until they have so many lines in all.
// THIS becomes the number of the repetition, and LAST and NEXT those beside it.
func stretch(shape string, lines int) []byte {
	length := 0
	for _, match := range repeated.FindAllStringSubmatch(shape, -1) {
		length += strings.Count(match[1], "\n")
	}
	numbered := func(text string, i int) string {
		return strings.NewReplacer("LAST", strconv.Itoa(i-1), "THIS", strconv.Itoa(i), "NEXT", strconv.Itoa(i+1)).Replace(text)
	}
	return []byte(numbered(repeated.ReplaceAllStringFunc(shape, func(match string) string {
		var copies strings.Builder
		text := repeated.FindStringSubmatch(match)[1]
		for i := range lines / length {
			copies.WriteString(numbered(text, i+1))
		}
		return copies.String()
	}), lines/length))
}

func measureStages(b *testing.B, name string, source []byte) {
	if *keep != "" {
		if err := os.WriteFile(filepath.Join(*keep, name), source, 0o666); err != nil {
			b.Fatal(err)
		}
	}
	seconds, last := map[string]float64{}, cpuSeconds(b)
	ended := func(stage string) {
		now := cpuSeconds(b)
		seconds[stage], seconds["all"], last = seconds[stage]+now-last, seconds["all"]+now-last, now
	}
	defer func(original []pass) { passes = original }(slices.Clone(passes))
	for i, p := range passes {
		passes[i].run = func(c *compilation) { p.run(c); ended(p.name) }
	}
	b.ReportAllocs()
	for b.Loop() {
		program := lowered(b, name, source)
		ended("lowering")
		c, err := run(program, Options{Optimise: true}, "owned")
		if err != nil {
			b.Fatal(err)
		}
		ended("verifying")
		size := 0
		for _, file := range c.generate().Files {
			size += len(file.Text)
		}
		ended("cgen")
		b.ReportMetric(float64(size)/1e6, "MB-of-C")
	}
	for stage, total := range seconds {
		b.ReportMetric(total/float64(b.N), stage+"-s")
	}
}

func cpuSeconds(b *testing.B) float64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}
