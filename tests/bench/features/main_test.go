package main

import (
	"strings"
	"testing"

	"github.com/neap-lua/neap/tests/suite"
)

// No time is asserted: this checks that every case runs, and gives PUC Lua's result on the VM.
func TestCasesRun(t *testing.T) {
	suite.Slow(t, "lua5.4")
	var table strings.Builder
	if err := run(t.Context(), settings{modes: "vm", lua: "lua5.4"}, allAreas, &table); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"| pcall ", "| table.sort, strings ", "| load, running "} {
		if !strings.Contains(table.String(), name) {
			t.Errorf("no row %q in\n%s", name, table.String())
		}
	}
}
