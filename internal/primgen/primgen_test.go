package primgen

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTableIsCurrent(t *testing.T) {
	generated, err := Generate("../../runtime-c/src/neap.h")
	if err != nil {
		t.Fatal(err)
	}
	committed, err := os.ReadFile("../../lower/primitive/table_gen.go")
	if err != nil {
		t.Fatal(err)
	}
	if string(generated) != string(committed) {
		t.Error("the table of primitives is stale: run go generate ./lower/primitive")
	}
}

func TestDeclarationsGiveOwnershipAndEffects(t *testing.T) {
	header := filepath.Join(t.TempDir(), "sample.h")
	err := os.WriteFile(header, []byte(`
		typedef struct Value { long tag; } Value;
		typedef Value Owned;
		typedef Value Borrowed;
		RT_RUNS_LUA Owned rt_join(Owned first, int count, const Value *rest);
		static inline RT_WRITES void rt_pick(Borrowed from, Borrowed *found) { *found = from; }
		void rt_print(const char *text);
	`), 0o644)
	if err != nil {
		t.Fatal(err)
	}
	generated, err := Generate(header)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		`{"rt_join", RunsLua, Operand{Value, Owned}, []Operand{{Value, Owned}, {List, Borrowed}}}`,
		`{"rt_pick", Writes, Operand{Void, Borrowed}, []Operand{{Value, Borrowed}, {Output, Borrowed}}}`,
	} {
		if !strings.Contains(string(generated), want) {
			t.Errorf("want %s in\n%s", want, generated)
		}
	}
	if strings.Contains(string(generated), "rt_print") {
		t.Error("the IR has no C strings, so rt_print is no primitive")
	}
}
