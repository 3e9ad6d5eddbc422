package main

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/tests/harness"
	"github.com/neap-lua/neap/tests/suite"
)

func mustLoad(t *testing.T) grammar {
	t.Helper()
	rules, err := loadGrammar(grammarFiles)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func TestSeedDecidesTheProgram(t *testing.T) {
	rules := mustLoad(t)
	if first := rules.generate(7).source(); first != mustLoad(t).generate(7).source() || first == rules.generate(8).source() {
		t.Error("want one program for one seed, and another for the next")
	}
}

func TestProgramsAreValidAndUseEveryRule(t *testing.T) {
	rules, unused := mustLoad(t), map[*rule]bool{}
	for _, alternatives := range rules {
		for _, rule := range alternatives[1:] {
			unused[rule] = true
		}
	}
	for seed := uint64(0); len(unused) > 0 && seed < 200000; seed += 7 {
		generator, before := rules.newGenerator(seed), len(unused)
		p := generator.program()
		maps.DeleteFunc(unused, func(r *rule, _ bool) bool { return generator.chosen[r] })
		if len(unused) < before || seed < 7000 {
			if _, err := frontend.Parse("=", []byte(p.source())); err != nil {
				t.Errorf("seed %d: %v", seed, err)
			}
		}
	}
	for rule := range unused {
		t.Errorf("%s is never chosen", rule.place)
	}
}

func TestFaultyRulesAreRejected(t *testing.T) {
	for text, want := range map[string]string{
		"a 1 | $b":            `x.rules:1: no rule for "b"`,
		"a 1 | x\n\nb 1 hot":  `x.rules:3: the first rule for "b" has conditions`,
		"a | x":               "x.rules:1: a rule starts with a kind and a weight",
		"a 1\n    ${a often}": `x.rules:1: option "often" of "a"`,
	} {
		if _, err := loadGrammar(fstest.MapFS{"grammar/x.rules": {Data: []byte(text)}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestShrinkingLeavesAFewLines(t *testing.T) {
	rules, shrunk := mustLoad(t), 0
	fails := func(tree *node) bool { return strings.Contains(tree.String(), " then break end") }
	for seed := uint64(0); shrunk < 5; seed++ {
		if p := rules.generate(seed); fails(p.tree) {
			p.tree = rules.shrink(p.tree, fails)
			if shrunk++; !fails(p.tree) || strings.Count(p.source(), "\n") > 15 {
				t.Errorf("seed %d shrinks to\n%s", seed, p.source())
			}
		}
	}
}

func TestFixedBatches(t *testing.T) {
	suite.Slow(t, "lua5.4")
	neap, err := harness.BuildTool(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("CFLAGS", "-O0") // the C compiler's optimiser would take most of the time
	for _, s := range []settings{
		{modes: "vm", count: 750, batch: 250},
		{modes: "native", first: 0, count: 20},
		{modes: "O0", first: 50, count: 20},
		{modes: "checked", first: 100, count: 20},
		{modes: "stress", first: 150, count: 20},
	} {
		s.neap, s.lua, s.keep, s.batch = neap, "lua5.4", t.TempDir(), max(s.batch, defaultBatch)
		var report strings.Builder
		if err := run(t.Context(), mustLoad(t), s, &report); err != nil {
			t.Errorf("%v\n%s", err, report.String())
		}
	}
}

func TestFaultyToolIsCaught(t *testing.T) {
	suite.Slow(t, "lua5.4")
	for script, want := range map[string]string{
		`shift; lua5.4 -e 'math.floor = math.ceil' "$@"`:                 wrongOutput,
		`shift; lua5.4 -e 'function table.unpack() os.exit(3) end' "$@"`: runFails,
	} {
		tool := filepath.Join(t.TempDir(), "neap")
		if err := os.WriteFile(tool, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		var report strings.Builder
		s := settings{modes: "vm", count: 100, batch: 100, neap: tool, lua: "lua5.4", keep: t.TempDir()}
		if err := run(t.Context(), mustLoad(t), s, &report); err == nil || !strings.Contains(report.String(), want) {
			t.Errorf("%s: got %v and\n%s", script, err, report.String())
		}
	}
}
