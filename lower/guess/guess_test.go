package guess_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/neap-lua/neap/internal/golden"
	"github.com/neap-lua/neap/lower"
	"github.com/neap-lua/neap/lower/guess"
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/optimise"
)

// A line such as "print(x) --> int" says what the last argument of its call is guessed to be.
var expectation = regexp.MustCompile(`--> (.*)$`)

func TestGuesses(t *testing.T) {
	for path, source := range golden.Sources(t, "testdata/*.lua") {
		chunk, err := lower.Source("@"+path, source, lower.Options{})
		if err != nil {
			t.Fatal(err)
		}
		program := optimise.NewProgram(&ir.Program{Main: chunk}, optimise.Options{})
		optimise.BuildSSA(program)
		optimise.Infer(program)
		guess.Program(program.Program, false)
		guesses := map[int]string{}
		for _, f := range program.Functions() {
			for _, in := range f.Instrs() {
				if in.IsCall() && guess.BuiltinName(in.Args[0]) == "base_print" {
					guesses[int(in.Pos.Line)] = in.Args[len(in.Args)-1].Guess.String()
				}
			}
		}
		for i, line := range strings.Split(string(source), "\n") {
			if want := expectation.FindStringSubmatch(line); want != nil && guesses[i+1] != want[1] {
				t.Errorf("%s:%d: guessed %q, want %q", path, i+1, guesses[i+1], want[1])
			}
		}
	}
}
