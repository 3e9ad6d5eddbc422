package tests

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/neap-lua/neap/internal/check"
	"github.com/neap-lua/neap/tests/suite"
)

func TestCheckReportsEachProgram(t *testing.T) {
	t.Parallel()
	suite.Slow(t, "valgrind", "lua5.4")
	f := newFolder(t, map[string]string{
		"t/sub folder/input.lua":  `print(arg[0], ..., io.read(), require("beside" .. ""), {})`,
		"t/sub folder/input.out":  "input.lua\t-x\tline\ttrue\ttable: 0x55aa55aa55aa\n",
		"t/sub folder/beside.lua": "",
		"t/fails.lua":             `error("everywhere")`,
		"t/wrong.lua":             `print "right"`,
		"t/wrong.out":             "<wrong>\n",
	})
	f.input = "line\n"
	f.neap("check", "--against", "lua5.4", "--junit", "report.xml", "--no-eval", "--include", "[bfw]*", "t", "--", "-x").
		exits(1, "1 of 4 programs failed").mentions(
		"ok   t/fails.lua (", "exit status 1 in every mode)\n     fails.lua:1: everywhere\n", "ok   t/sub folder/input.lua (", "FAIL t/wrong.lua (",
		"lua5.4, vm, native, checked: the output differs from wrong.out", "-<wrong>\n", "+right\n", "\n3 passed, 1 failed\n")

	var report struct {
		Tests    int      `xml:"tests,attr"`
		Failures []string `xml:"testcase>failure"`
	}
	if err := xml.Unmarshal([]byte(f.read("report.xml")), &report); err != nil {
		t.Fatal(err)
	}
	if report.Tests != 4 || len(report.Failures) != 1 || !strings.Contains(report.Failures[0], "-<wrong>") {
		t.Errorf("the JUnit report is %+v", report)
	}
}

func TestCheckFailsWhenModesDiffer(t *testing.T) {
	t.Parallel()
	suite.Slow(t)
	// Only the VM has lfs built in.
	f := newFolder(t, map[string]string{"differs.lua": `os.exit((pcall(require, "lfs")))`}).with("LUA_CPATH=./?.so")
	checked := f.neap("check", "--json", "--skip-valgrind", "--no-eval", "differs.lua").exits(1)
	var report struct {
		Failed   int
		Programs []check.Result
	}
	if err := json.Unmarshal([]byte(checked.stdout), &report); err != nil {
		checked.fatalf("%v", err)
	}
	want := check.Problem{Mode: "native, checked", Summary: "the exit status is 1, but 0 in vm"}
	if report.Failed != 1 || len(report.Programs[0].Problems) != 1 || report.Programs[0].Problems[0] != want {
		checked.fatalf("want only %v", want)
	}
}

func TestCheckCanDemandSuccess(t *testing.T) {
	t.Parallel()
	suite.Slow(t)
	f := newFolder(t, map[string]string{"fails.lua": `assert(1 == 2, "wrong sum")`, "hello.lua": hello})
	f.neap("check", "--must-succeed", "--skip-valgrind", ".").exits(1).
		mentions("FAIL fails.lua (", "vm, native, checked: the exit status is 1\n         fails.lua:1: wrong sum\n", "1 passed, 1 failed")
}

// leakingModule adds to an object's count, which is its first field.
const leakingModule = `#include "lauxlib.h"
static int leak(lua_State *state) { ++*(uint32_t *)lua_topointer(state, 1); return 0; }
int luaopen_leak(lua_State *state) { lua_pushcfunction(state, leak); return 1; }`

func TestCheckNamesTheLineThatAllocatedALeak(t *testing.T) {
	t.Parallel()
	suite.Slow(t, "valgrind")
	f := newFolder(t, map[string]string{
		"main.lua": "local leak = require 'leak'\n\nlocal list = { 1, 2, 3 }\nif ... then leak(list) end\n", "leak.c": leakingModule,
	})
	f.shell("neap check --skip-vm --no-eval --link leak.c main.lua").exits(0)
	f.shell("neap check --skip-vm --no-eval --link leak.c main.lua -- leak").exits(1).
		mentions("checked: leak of a block allocated at main.lua:3\n")
}

func TestCheckErrors(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"hello.lua": hello, "empty/notes": "", "syntax.lua": "x ="})
	compiler, err := exec.LookPath("cc")
	if err == nil {
		err = os.Symlink(compiler, filepath.Join(f.path, "empty/cc"))
	}
	if err != nil {
		t.Fatal(err)
	}
	f.with("PATH="+filepath.Join(f.path, "empty")).neap("check", "hello.lua").exits(1, "valgrind is not installed", "--skip-valgrind")
	f.neap("check").exits(1, "check needs a Lua file or a folder")
	f.neap("check", "missing").exits(1, "cannot read missing")
	f.neap("check", "empty").exits(1, "there is no .lua file in empty")
	f.neap("check", "--against", "no-such-lua", "hello.lua").exits(1, `cannot find the interpreter "no-such-lua"`)
	f.neap("check", "--skip-valgrind", "--junit", "hello.lua", ".").exits(1, "would overwrite the input")
	f.neap("check", "--skip-valgrind", "syntax.lua").exits(1).mentions("the build failed", "syntax.lua:1:4: ")
}
