package ownership_test

import (
	"testing"

	"github.com/neap-lua/neap/internal/golden"
	"github.com/neap-lua/neap/internal/native"
	"github.com/neap-lua/neap/lower"
	"github.com/neap-lua/neap/lower/ir"
)

// placed returns a program with its counts, and its text.
func placed(t *testing.T, name string, source []byte, options native.Options) (*ir.Program, string) {
	t.Helper()
	chunk, err := lower.Source("@"+name, source, lower.Options{})
	if err != nil {
		t.Fatal(err)
	}
	program := &ir.Program{Main: chunk}
	text, err := native.Dump(program, "owned", options)
	if err != nil {
		t.Fatal(err)
	}
	return program, text
}

func TestCountsArePlacedByTheRules(t *testing.T) {
	golden.Check(t, "testdata", ".ir", func(t *testing.T, name string, source []byte) string {
		_, text := placed(t, name, source, native.Options{})
		return text
	})
}
