package ownership_test

import (
	"slices"
	"testing"

	"github.com/neap-lua/neap/internal/golden"
	"github.com/neap-lua/neap/internal/native"
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/ownership"
)

// eachMutation replaces each instruction that mutate accepts in turn, and wants the verifier to notice.
func eachMutation(t *testing.T, mutate func(*ir.Instr) (replacement []*ir.Instr, applies bool)) {
	t.Helper()
	tried := 0
	for path, source := range golden.Sources(t, "testdata/*.lua") {
		for _, options := range []native.Options{{}, {Optimise: true}} {
			program, _ := placed(t, path, source, options)
			for _, f := range program.Functions() {
				for _, block := range f.Blocks {
					original := block.Instrs
					for i, in := range original {
						replacement, applies := mutate(in)
						if !applies {
							continue
						}
						tried++
						block.Instrs = slices.Concat(original[:i], replacement, original[i+1:])
						if ownership.Verify(f) == nil {
							t.Errorf("%s, %s: changing %s went unnoticed", path, f.Title(), in)
						}
					}
					block.Instrs = original
				}
			}
		}
	}
	if tried < 10 {
		t.Errorf("only %d mutations were tried", tried)
	}
}

func TestVerifierRejectsAMissingRelease(t *testing.T) {
	eachMutation(t, func(in *ir.Instr) ([]*ir.Instr, bool) { return nil, in.Op == ir.OpRelease })
}

func TestVerifierRejectsAnExtraRelease(t *testing.T) {
	eachMutation(t, func(in *ir.Instr) ([]*ir.Instr, bool) { return []*ir.Instr{in, in}, in.Op == ir.OpRelease })
}

func TestVerifierRejectsAMissingRetain(t *testing.T) {
	eachMutation(t, func(in *ir.Instr) ([]*ir.Instr, bool) { return nil, in.Op == ir.OpRetain })
}

func TestVerifierRejectsALeakOnAnErrorPath(t *testing.T) {
	eachMutation(t, func(in *ir.Instr) ([]*ir.Instr, bool) {
		forgetful := in.Clone()
		forgetful.Owned = in.Owned[min(1, len(in.Owned)):]
		return []*ir.Instr{forgetful}, len(in.Owned) > 0
	})
}

func TestVerifierRejectsALoanThatOutlivesACall(t *testing.T) {
	program, _ := placed(t, "loan.lua", []byte(`
		local shared = {}
		function swap() local before = shared; shared = {}; print(before) end`), native.Options{})
	f := program.Main.Functions[1]
	for _, block := range f.Blocks {
		block.Instrs = slices.DeleteFunc(block.Instrs, func(in *ir.Instr) bool {
			in.Owned = slices.DeleteFunc(in.Owned, isBefore)
			return (in.Op == ir.OpRetain || in.Op == ir.OpRelease) && isBefore(in.Args[0])
		})
	}
	if ownership.Verify(f) == nil {
		t.Error("the counts balance, but the value is freed before it is printed")
	}
}

func isBefore(value *ir.Value) bool { return value.Variable != nil && value.Variable.Name == "before" }
