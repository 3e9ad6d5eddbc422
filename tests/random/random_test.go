package main

import (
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
	rules, used := mustLoad(t), map[*rule]bool{}
	for seed := range uint64(2000) {
		generator := rules.newGenerator(seed * 7)
		if _, err := frontend.Parse("=", []byte(generator.program().source())); err != nil {
			t.Errorf("seed %d: %v", seed*7, err)
		}
		for rule := range generator.chosen {
			used[rule] = true
		}
	}
	for _, alternatives := range rules {
		for _, rule := range alternatives[1:] {
			if !used[rule] {
				t.Errorf("%s is never chosen", rule.place)
			}
		}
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
		{modes: "vm", count: 750, batch: 250}, // seed 985 shows a fault of Lua 5.4.4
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
