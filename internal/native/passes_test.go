package native

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/neap-lua/neap/internal/golden"
	"github.com/neap-lua/neap/lower"
	"github.com/neap-lua/neap/lower/ir"
)

func lowered(t testing.TB, name string, source []byte) *ir.Program {
	t.Helper()
	chunk, err := lower.Source("@"+name, source, lower.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return &ir.Program{Main: chunk}
}

func compiled(t *testing.T, name string, source []byte, options Options) *ir.Program {
	t.Helper()
	program := lowered(t, name, source)
	options.verifiesEachPass = true
	if _, err := run(program, options, "owned"); err != nil {
		t.Fatal(err)
	}
	return program
}

// usualPaths returns the text of a function's blocks, less those for failed guesses.
func usualPaths(t *testing.T, program *ir.Program, name string) string {
	t.Helper()
	at := slices.IndexFunc(program.Main.Functions, func(f *ir.Function) bool { return f.Name == name })
	if at < 0 {
		t.Fatalf("no function %s is left", name)
	}
	var text strings.Builder
	for block, in := range program.Main.Functions[at].Instrs() {
		if !block.Cold {
			text.WriteString(in.String() + "\n")
		}
	}
	return text.String()
}

// A claim is a comment such as "-- area has rt_float_mul" or "-- area lacks newtable".
var claim = regexp.MustCompile(`(?m)^-- (\S+) (has|lacks) (.+)$`)

// Each file of testdata/passes is named after a pass, and makes claims that hold with
// that pass and, in part at least, not without it.
func TestEachPassYieldsItsCode(t *testing.T) {
	for _, pass := range OptionalPasses() {
		paths, err := filepath.Glob("testdata/passes/" + pass + "*.lua")
		if err != nil || len(paths) == 0 {
			t.Errorf("the pass %s has no test: %v", pass, err)
		}
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) {
				source, err := os.ReadFile(path)
				if err != nil {
					t.Fatal(err)
				}
				broken := func(disabled ...string) (claims []string) {
					program := compiled(t, path, source, Options{Optimise: true, Disabled: disabled})
					for _, c := range claim.FindAllStringSubmatch(string(source), -1) {
						if code := usualPaths(t, program, c[1]); regexp.MustCompile(c[3]).MatchString(code) != (c[2] == "has") {
							claims = append(claims, c[0]+"\n"+code)
						}
					}
					return claims
				}
				for _, failure := range broken() {
					t.Error(failure)
				}
				if len(broken(pass)) == 0 {
					t.Errorf("the claims hold without %s too", pass)
				}
			})
		}
	}
}

// Every pass has to work whichever of the others have run.
func TestProgramsVerifyWithoutEachPass(t *testing.T) {
	paths, err := filepath.Glob("../../tests/programs/guards/*.lua")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, pass := range OptionalPasses() {
			if _, err := Compile(lowered(t, path, source), Options{Optimise: true, Disabled: []string{pass}, verifiesEachPass: true}); err != nil {
				t.Errorf("%s without %s: %v", path, pass, err)
			}
		}
	}
}

func TestPassesAreInOrder(t *testing.T) {
	for _, pair := range passOrder {
		at := func(name string) int { return slices.IndexFunc(passes, func(p pass) bool { return p.name == name }) }
		if at(pair[0]) < 0 || at(pair[0]) > at(pair[1]) {
			t.Errorf("%s has to come before %s", pair[0], pair[1])
		}
	}
}

func dumps(stage string, options Options) func(*testing.T, string, []byte) string {
	return func(t *testing.T, name string, source []byte) string {
		text, err := Dump(lowered(t, name, source), stage, options)
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
}

func TestC(t *testing.T) { golden.Check(t, "testdata/c", ".txt", dumps("c", Options{Optimise: true})) }

func TestUnknownNamesAreRefused(t *testing.T) {
	if _, err := Dump(lowered(t, "empty.lua", nil), "inlining", Options{}); err == nil || !strings.Contains(err.Error(), "inline") {
		t.Errorf("want the stages listed, got %v", err)
	}
	if _, err := Compile(lowered(t, "empty.lua", nil), Options{Disabled: []string{"owned"}}); err == nil {
		t.Error("a required pass was disabled")
	}
}
