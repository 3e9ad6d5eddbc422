package ir

import "testing"

func TestEachOperationHasARowOfItsOwn(t *testing.T) {
	seen := map[string]bool{"": true}
	for op := range opCount {
		if seen[op.String()] {
			t.Errorf("operation %d has no name of its own: %q", op, op)
		}
		seen[op.String()] = true
	}
}
