package modules

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/neap-lua/neap/lower/ir"
)

var testPath = SearchPath{"./?.lua", "./?/init.lua"}

func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

// summary lists the modules, then what else the program needs.
func summary(bundle *Bundle) string {
	var words []string
	for _, module := range bundle.Program.Modules {
		words = append(words, module.Module)
	}
	if bundle.LoadsCode {
		words = append(words, "+eval")
	}
	if bundle.LoadsCModules {
		words = append(words, "+c")
	}
	if !slices.ContainsFunc(bundle.Program.Chunks(), func(chunk *ir.Chunk) bool { return !chunk.SharedUpvalues }) {
		words = append(words, "+upvalues")
	}
	return strings.Join(words, " ")
}

func TestWhatAProgramReaches(t *testing.T) {
	for _, test := range []struct{ source, want, note string }{
		{`print(1)`, "", ""},
		{`require "a"`, "a", ""},
		{`return require "p.b"`, "p.b a", ""},
		{`require "p"; require "string"`, "p", ""},
		{`pcall(require, "a")`, "a", ""},
		{`xpcall(require, print, "a")`, "a", ""},
		{`local r, p = require, pcall; return function() return function() p(r, "a") end end`, "a", ""},
		{`local r; local function f() r "a" end; r = require; f()`, "a", ""},
		{`local name = "a"; require(name)`, "a", ""},
		{`local name = "a"; if x then name = "p" end; require(name)`, "a p", ""},
		{`_G.require "a"; rawget(_G, "require") "p"`, "a p", ""},
		{`local _ENV = _ENV; require "a"`, "a", ""},
		{`do local _ENV = _G; require "a" end`, "a", ""},
		{`local function require() end; require "a"`, "", ""},
		{`local t = {}; t.require "a"; t.load(); t:dofile()`, "", ""},
		{`_G.x = 1; _G[y] = 2; if _G then print(_G.z, package.path, package.loaded.a) end`, "", ""},
		{`package.preload.q = print; require "q"`, "", ""},
		{`require "native"`, "+c", `main.lua:1: module "native" is a C module`},
		{`require "linked.core"`, "", ""},
		{`package.loadlib("x", "y")`, "+c", ""},
		{"\npcall(require, 'missing')", "+eval +c", `main.lua:2: module "missing" was not found`},
		{`pcall(require, "jit")`, "+eval +c", `module "jit" is not bundled, since it does not compile: ./jit.lua:1: malformed`},
		{`require(...)`, "+eval +c", "main.lua:1: cannot follow this require"},
		{`require("p." .. x)`, "+eval +c", "--include 'p.*'"},
		{`function f(name) name = name or "a"; require(name) end`, "a +eval +c", "cannot follow"},
		{`x = { require }`, "+eval +c", "cannot follow"},
		{`load(x)`, "+eval +c", ""},
		{`load "f()"; pcall(load, "f()"); (loadstring or load)("f()", "=f", "t")`, "neap:load1:f() neap:load2:f()", ""},
		{`load "require 'a'"`, "neap:load1:require 'a' a", ""},
		{`load "load(x)"`, "neap:load1:load(x) +eval +c", ""},
		{`load "f("`, "+eval +c", ""},
		{`load("f()", x)`, "+eval +c", ""},
		{`load("f()", ...)`, "+eval +c", ""},
		{`load("f()", nil, "t", {})`, "+eval +c", ""},
		{`x = load`, "+eval +c", ""},
		{`local f = dofile`, "+eval +c", ""},
		{`_G[x]()`, "+eval +c", ""},
		{`_ENV["lo" .. x]()`, "+eval +c", ""},
		{`for _, f in pairs(_G) do f() end`, "+eval +c", ""},
		{`return _ENV`, "+eval +c", ""},
		{`require("_G").load(x)`, "+eval +c", ""},
		{`return require "package"`, "+eval +c", ""},
		{`package.loaded._G.loadfile(x)`, "+eval +c", ""},
		{`package.searchers[2]("a")`, "+eval +c", ""},
		{`debug.getregistry()[2].load(x)`, "+eval +c", ""},
		{`require "a"; local d = debug; d.upvaluejoin(f, 1, g, 1)`, "a +upvalues", ""},
	} {
		t.Run(test.source, func(t *testing.T) {
			inFolder(t, map[string]string{
				"main.lua": test.source, "a.lua": "", "p/init.lua": "", "p/b.lua": `require "a"; require "p.b"`, "native.so": "",
				"jit.lua": "return 1ULL",
			})
			bundle, err := Discover(Options{Main: "main.lua", Path: testPath, CPath: SearchPath{"./?.so"}, Openers: []string{"luaopen_linked_core"}})
			if err != nil {
				t.Fatal(err)
			}
			if got := summary(bundle); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
			notes := ""
			for _, note := range bundle.Notes {
				notes += fmt.Sprintf("%s:%d: %s\n", note.File, note.Line, note.Text)
			}
			if !strings.Contains(notes, test.note) || (test.note == "" && notes != "") {
				t.Errorf("the notes are %q, want %q", notes, test.note)
			}
		})
	}
}

func TestAStaticProgramIsToldThatItCannotLoadACModule(t *testing.T) {
	inFolder(t, map[string]string{"main.lua": `require "native"`, "native.so": ""})
	bundle, err := Discover(Options{Main: "main.lua", CPath: SearchPath{"./?.so"}, Static: true})
	if err != nil {
		t.Fatal(err)
	}
	if len(bundle.Notes) != 1 || !strings.Contains(bundle.Notes[0].Text, "a --static program cannot load") {
		t.Errorf("the notes are %v", bundle.Notes)
	}
}

func TestOnlyReachableLibrariesAreOpened(t *testing.T) {
	for source, want := range map[string]string{
		`print(1); io = nil; local os = {}; return os.time`: "_G string",
		`return math.pi, _G.io, rawget(_ENV, "utf8")`:       "_G io string math utf8",
		`return package.loaded.os`:                          "_G os string package",
		`require "m"; return (require "debug")`:             "_G table string debug package",
		`return _G[...]`:                                    strings.Join(StandardLibraries, " "),
	} {
		inFolder(t, map[string]string{"main.lua": source, "m.lua": "return table"})
		bundle, err := Discover(Options{Main: "main.lua", Path: testPath})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(bundle.Libraries, " "); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestMatch(t *testing.T) {
	inFolder(t, map[string]string{
		"pl/init.lua": "", "pl/a.lua": "", "pl/deep/b.lua": "", "pl/not.reachable.lua": "", "pl/notes.txt": "", "plain.lua": "",
		"elsewhere/c.lua": "", "rocks/x/x.lua": "",
	})
	if err := errors.Join(os.Symlink("../elsewhere", "pl/link"), os.Symlink(".", "pl/deep/loop")); err != nil {
		t.Fatal(err)
	}
	for pattern, want := range map[string]string{
		"pl.*": "pl.a pl.deep.b pl.init pl.link.c", "pl": "pl", "pla*": "plain", "*.b": "pl.deep.b", "pl.?": "pl.a", "x": "x", "q*": "",
	} {
		names, err := append(testPath, "rocks/?/?.lua").Match(pattern)
		if got := strings.Join(names, " "); got != want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", pattern, got, err, want)
		}
	}
}

func TestLuaPath(t *testing.T) {
	t.Setenv("LUA_PATH", "ignored/?.lua")
	t.Setenv("LUA_PATH_5_4", "first/?.lua;;last/?.lua")
	path := LuaPath()
	if path[0] != "first/?.lua" || path[len(path)-1] != "last/?.lua" || !slices.Contains(path, "./?.lua") {
		t.Errorf("got %q", path)
	}
}

func TestLibraryModulesAreNamedAsRequireFindsThem(t *testing.T) {
	inFolder(t, map[string]string{"game/init.lua": `require "game.world"`, "game/world.lua": "", "v1.0/off.lua": ""})
	bundle, err := Discover(Options{Files: []string{"game/init.lua", "game/world.lua", "v1.0/off.lua"}, Path: testPath})
	if err != nil {
		t.Fatal(err)
	}
	if got := summary(bundle); got != "game game.world off" {
		t.Errorf("got %q", got)
	}
}
