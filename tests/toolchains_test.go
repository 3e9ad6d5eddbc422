package tests

import (
	"debug/elf"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"modernc.org/cc/v4"

	"github.com/neap-lua/neap/internal/check"
	"github.com/neap-lua/neap/tests/harness"
	"github.com/neap-lua/neap/tests/suite"
)

// A second front end keeps generated C from leaning on what only gcc accepts.
func TestEmittedCTypeChecks(t *testing.T) {
	t.Parallel()
	config, err := cc.NewConfig(runtime.GOOS, runtime.GOARCH)
	if err != nil {
		t.Fatal(err)
	}
	typeCheck := func(path, text string) error {
		_, err := cc.Translate(config, []cc.Source{
			{Name: "<predefined>", Value: config.Predefined}, {Name: "<builtin>", Value: cc.Builtin}, {Name: path, Value: text},
		})
		return err
	}
	checked := map[string]bool{} // library code is the same in every program
	for _, name := range []string{"origins/closure-in-class-field", "semantics/to-be-closed-on-every-exit", "semantics/varargs-with-nils"} {
		f := newFolder(t, map[string]string{"main.lua": readFile(t, "programs/"+name+".lua")})
		f.neap("build", "--emit-c", "--no-eval", "-o", "c", "main.lua").exits(0)
		paths, _ := filepath.Glob(filepath.Join(f.path, "c", "lua_*.c"))
		for _, path := range paths {
			if text := readFile(t, path); !checked[text] {
				checked[text] = true
				if err := typeCheck(path, text); err != nil {
					t.Errorf("%s: %.2000s", name, err)
				}
			}
		}
		if typeCheck(filepath.Join(f.path, "c", "wrong.c"), "#include \"neap.h\"\nint wrong(Value value) { return value.missing; }") == nil {
			t.Error("wrong C passed")
		}
	}
	if len(checked) < 4 {
		t.Errorf("checked only %d files", len(checked))
	}
}

// debianArchive returns the static form of one of Debian's C modules.
func debianArchive(t *testing.T, name string) string {
	t.Helper()
	paths, _ := filepath.Glob("/usr/lib/*-linux-gnu/liblua" + name + ".a")
	if len(paths) == 0 {
		t.Fatalf("this test needs liblua%s.a: run .ci/install", name)
	}
	return paths[0]
}

func TestLinkedArchives(t *testing.T) {
	t.Parallel()
	suite.Slow(t, "valgrind")
	var flags []string
	for _, name := range []string{"lpeg", "filesystem", "cjson"} {
		flags = append(flags, "--link", debianArchive(t, "5.4-"+name))
	}
	modes := []check.Mode{check.Native(append(slices.Clone(flags), "--static")...), check.Checked(flags...)}
	for i := range modes {
		modes[i].Environment = []string{"LUA_CPATH=./?.so"}
	}
	suite.Check(t, harness.Program{Path: "programs/c-modules/use-lpeg-lfs-cjson.lua"}, modes...)

	f := newFolder(t, map[string]string{"hello.lua": hello})
	for _, version := range []string{"5.1", "5.2", "5.3"} {
		f.neap("build", "--link", debianArchive(t, version+"-lpeg"), "hello.lua").exits(1, "built for another version of Lua")
	}
	f.neap("build", "--link", debianArchive(t, "5.4"), "hello.lua").exits(1, "it holds a Lua interpreter")
}

func TestLinkedSources(t *testing.T) {
	t.Parallel()
	suite.Slow(t, "make")
	f := newFolder(t, map[string]string{
		"main.lua":       `print(require "answer.core".get(), (pcall(require, "hidden")))`,
		"my src/parts.h": "#define OPENER(name) int luaopen_##name(lua_State *state)\nint half(void);\n",
		"my src/half.c":  "int half(void) { return 21; }\n",
		"my src/-answer.c": `#include <stdio.h>
			#include <lua.h>
			#include "lauxlib.h"
			#include "parts.h"
			// int luaopen_comment(lua_State *state) {}
			int luaopen_hidden(lua_State *state);
			static int get(lua_State *state) { lua_pushinteger(state, 2 * half()); return 1; }
			OPENER(answer_core) { lua_newtable(state); lua_pushcfunction(state, get); lua_setfield(state, -2, "get"); return 1; }`,
	})
	const build = `neap build --no-eval --link "my src/-answer.c" `
	f.shell(build+"main.lua").exits(1, "linking failed", "LDFLAGS", "half")
	f.shell(build + `--link "my src/half.c" main.lua; ./main`).prints("42\tfalse\n")
	f.shell(`cc -c "my src/half.c"; ` + build + "--link half.o --emit-c main.lua; rm -r half.o 'my src'; make -s -j2 -C main-c CFLAGS=-O0; main-c/main").
		prints("42\tfalse\n")
}

func assertStatic(t *testing.T, path string) {
	t.Helper()
	executable, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = executable.Close() }()
	if slices.ContainsFunc(executable.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Errorf("%s needs a dynamic loader", path)
	}
}

func TestLuacheckBuildsIntoOneStaticExecutable(t *testing.T) {
	t.Parallel()
	suite.Slow(t, "lua5.4", "luacheck")
	f := newFolder(t, map[string]string{
		"src/faults.lua": "local unused = undefined\nfor i = 1, 2 do local i = 3 end\n",
	})
	const command = "/usr/bin/luacheck"
	f.neap("build", "--static", "--include", "luacheck.*", "--link", debianArchive(t, "5.4-filesystem"), command).exits(0)
	assertStatic(t, filepath.Join(f.path, "luacheck"))
	want := f.run("lua5.4", command, "--no-color", "src").exits(1)
	got := f.with("LUA_PATH=", "LUA_CPATH=").run("./luacheck", "--no-color", "src").exits(1)
	if got.stdout != want.stdout || !strings.Contains(got.stdout, "unused variable") {
		got.fatalf("want the report\n%s", want.stdout)
	}
}
