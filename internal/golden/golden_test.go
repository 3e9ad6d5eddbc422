package golden

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestFilesWithoutATestAreFound(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a.lua", "a.ir", "a.old", "gone.ir", "new.lua"} {
		if err := os.WriteFile(name, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if strays, err := strayFiles(".", ".ir"); err != nil || !slices.Equal(strays, []string{"a.old", "gone.ir"}) {
		t.Errorf("got %q, %v", strays, err)
	}
}

func TestOnlyAnUpdateWrites(t *testing.T) {
	t.Chdir(t.TempDir())
	defer func(was bool) { updating = was }(updating)
	for _, step := range []struct {
		updating   bool
		text, diff string
	}{{false, "a\n", "+a"}, {true, "a\n", ""}, {false, "a\n", ""}, {false, "b\n", "-a\n+b"}, {false, "a\n", ""}} {
		updating = step.updating
		if err := compare("x.ir", step.text); (err == nil) != (step.diff == "") || err != nil && !strings.Contains(err.Error(), step.diff) {
			t.Errorf("%+v: got %v", step, err)
		}
	}
}
