package tests

import (
	"debug/elf"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/neap-lua/neap/tests/suite"
)

const hello = `print("hello")`

func TestExecutableBehavesAsTheScript(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"src/echo.lua": `
		print(#arg, arg[-1], arg[0], arg[1], ...)
		if ... == "fail" then error("as asked") end
		os.exit(3)`})
	f.neap("build", "src/echo.lua").prints("")
	f.run("./echo", "a b", "-v").exits(3).mentions("2\t./echo\tsrc/echo.lua\ta b\ta b\t-v\n")
	f.run("./echo", "fail").exits(1, "src/echo.lua:3: as asked\nstack traceback:\n")

	executable, err := elf.Open(filepath.Join(f.path, "echo"))
	if err != nil {
		t.Skip("not ELF:", err)
	}
	defer func() { _ = executable.Close() }()
	libraries, _ := executable.ImportedLibraries()
	if slices.Sort(libraries); !slices.Equal(libraries, []string{"libc.so.6", "libm.so.6"}) {
		t.Errorf("it needs %v", libraries)
	}
}

// The paths are written once in Go and once in C, and a failed require prints them.
func TestBothModesHaveTheSameDefaultPaths(t *testing.T) {
	t.Parallel()
	suite.Slow(t)
	f := newFolder(t, map[string]string{"paths.lua": "print(package.path, package.cpath)"})
	const unset = "unset LUA_PATH LUA_CPATH LUA_PATH_5_4 LUA_CPATH_5_4; "
	f.shell(unset + "neap build paths.lua; ./paths").prints(f.shell(unset + "neap run paths.lua").exits(0).stdout)
}

func TestBuildErrors(t *testing.T) {
	t.Parallel()
	files := map[string]string{
		"hello.lua": hello, "out": "earlier", "syntax.lua": "x = 1\ny = = 2\n", "uses-syntax.lua": `require "syntax"`,
		"long.lua":  "x = {" + strings.Repeat("1, ", 500) + "= " + strings.Repeat("1, ", 500) + "}",
		"utf16.lua": "\xff\xfex\x00", "compiled.lua": "\x1bLuaT\x00", "folder/x": "", "module.lua": "", "user.lua": `require "module"`,
		"script": hello, "notes": "mine", "notes.lua": hello, "empty.a": "!<arch>\n", "text.o": "text", "text.a": "text", "x.so": "",
		"cut.a": "!<arch>\nshort", "broken.c": "int luaopen_x( {", "helper.c": "static int luaopen_x(void) { return 0; }\nint helper(void) { return luaopen_x(); }",
		"broken-cc": "#!/bin/sh\n[ \"$1\" = -v ] || { echo 'No space left on device' >&2; exit 1; }",
	}
	for _, test := range []struct{ command, want string }{
		{"neap build -o out missing.lua", "neap: cannot read missing.lua: no such file or directory\n"},
		{"neap build -o out folder", "cannot read folder: is a directory"},
		{"neap build -o out syntax.lua", "syntax.lua:2:5: unexpected symbol near '='\ny = = 2\n    ^\n"},
		{"neap build -o out uses-syntax.lua", "    ^\nnote: uses-syntax.lua:1: module \"syntax\" is required here"},
		{"neap build -o out long.lua", "long.lua:1:1506: "},
		{"neap build -o out utf16.lua", "utf16.lua: the file is encoded as UTF-16"},
		{"neap build -o out compiled.lua", "compiled.lua: the file is precompiled"},
		{"neap build -o out --include 'nothing.*' hello.lua", `--include "nothing.*" matches no module`},
		{"neap build -o out --disable nothing hello.lua", "nothing"},
		{"CC=no-such-cc neap build -o out hello.lua", `no C compiler: cannot find "no-such-cc"`},
		{"CC=false neap build -o out hello.lua", `the C compiler "false" does not work`},
		{"CC=./broken-cc neap build -o out hello.lua", "No space left on device"},
		{"CFLAGS='-O2; touch made' neap build -o out hello.lua", "cannot split CFLAGS"},
		{"neap build -o missing/out hello.lua", "cannot write missing/out: there is no folder missing"},
		{"neap build -o folder hello.lua", "cannot write folder: it is a folder"},
		{"neap build -o pipe hello.lua", "cannot write pipe: it is not a regular file"},
		{"neap build -o ./hello.lua hello.lua", "would overwrite the input hello.lua"},
		{"neap build -o link hello.lua", "would overwrite the input hello.lua"},
		{"neap build -o module.lua user.lua", "would overwrite the input ./module.lua"},
		{"neap build script", "would overwrite the input script"},
		{"neap build notes.lua", "cannot write notes: it exists, and Neap did not write it"},
		{"neap build --emit-c -o out hello.lua", "cannot make the folder out"},
		{"neap build -o out --link missing.c hello.lua", "--link missing.c: no such file"},
		{"neap build -o out --link notes hello.lua", "--link notes: not a .c, .o or .a file"},
		{"neap build -o out --link -lz hello.lua", "a system library goes in LDFLAGS"},
		{"neap build -o out --link x.so hello.lua", "a shared object cannot be linked in"},
		{"neap build -o out --link text.o hello.lua", "--link text.o: not ELF object code"},
		{"neap build -o out --link text.a hello.lua", "--link text.a: not an archive"},
		{"neap build -o out --link cut.a hello.lua", "cut short or damaged"},
		{"neap build -o out --link broken.c hello.lua", "--link broken.c: cannot parse it as C"},
		{"neap build -o out --link empty.a --link helper.c hello.lua", "no luaopen_ function is defined in empty.a, helper.c"},
		{"neap build", "build needs one Lua file"},
		{"neap build hello.lua helper.c", "takes C files after --link"},
		{"neap build -O9 hello.lua", "the level is 0"},
		{"neap build --nothing hello.lua", "unknown flag: --nothing"},
		{"neap dump nothing hello.lua", "nothing"},
		{"neap run utf16.lua", "the file is encoded as UTF-16"},
		{"neap run compiled.lua", "precompiled"},
		{"neap explain syntax.lua", "syntax.lua:2:5: "},
		{"neap explain hello.lua > /dev/full", "no space left on device"},
		{"neap hello.lua", "'neap run hello.lua' or 'neap build hello.lua'"},
		{"neap version", "'neap --version'"},
		{"neap compile hello.lua", "Did you mean this?\n\tbuild"},
		{"neap biuld hello.lua", "Did you mean this?\n\tbuild"},
	} {
		t.Run(test.command, func(t *testing.T) {
			f := newFolder(t, files)
			before := f.shell("ln -s hello.lua link; mkfifo pipe; ls -A").exits(0).stdout
			failed := f.shell(test.command).exits(1, test.want)
			if failed.stdout != "" || len(failed.stderr) > 500 {
				failed.fatalf("want one short message")
			}
			f.shell("ls -A").prints(before)
			for name, text := range files {
				if f.read(name) != text {
					t.Errorf("%s changed", name)
				}
			}
		})
	}
}

func TestBundledModulesNeedNoFilesAndWinOverThem(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{
		"main.lua":        "print(require 'a')\nprint((require('plugins.' .. ...)))\nprint((pcall(require, 'absent')))",
		"a.lua":           "return 'bundled'",
		"plugins/x/y.lua": "return ...",
	})
	f.neap("build", "--no-eval", "main.lua").exits(0, "main.lua:2: cannot follow", "--include 'plugins.*'", `main.lua:3: module "absent" was not found`)
	f.neap("build", "--no-eval", "--include", "plugins.*", "main.lua").exits(0)
	f.write("a.lua", "return 'on disk'")
	f.shell("rm -r plugins; ./main x.y").prints("bundled\t./a.lua\nplugins.x.y\nfalse\n")
}

func TestNoteSaysHowToFindAModuleBesideItsScript(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"src/main.lua": `require "util"`, "src/util.lua": ""})
	f.shell("neap build --emit-c --no-eval src/main.lua").exits(0, `note: src/main.lua:1: module "util" was not found`, "LUA_PATH='src/?.lua;;' would")
	f.shell("LUA_PATH='src/?.lua;;' neap build --emit-c --no-eval src/main.lua 2>&1").prints("")
}

func TestOptionalPartsAreLinkedOnlyWhenReachable(t *testing.T) {
	t.Parallel()
	suite.Slow(t, "nm")
	f := newFolder(t, map[string]string{"hello.lua": hello, "loads.lua": `print(assert(load(...))())`})
	const parts = " && nm out | grep -cwE 'rt_feature_eval|lua_gettop' || true"
	f.shell("neap build -o out hello.lua" + parts).prints("0\n")
	f.shell("neap build -o out loads.lua" + parts).prints("2\n")
	f.run("./out", "return 6 * 7").prints("42\n")
	f.shell("neap build --no-eval -o out loads.lua && ./out 'return 1'").exits(1, "--no-eval")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	lines := []string{"-- caf\xe9", "local s = [[a", "b\xe9]]", "print(s, select(2, pcall(function() error('here') end)))"}
	output := func(name string, line int) string { return fmt.Sprintf("a\nb\xe9\t%s:%d: here\n", name, line) }
	const odd = `é "q" $(x) */ \ ??/ %s.lua`
	for name, test := range map[string]struct{ text, want string }{
		"crlf.lua":    {"\xef\xbb\xbf#!/usr/bin/env lua\r\n" + strings.Join(lines, "\r\n") + "\r\n", output("crlf.lua", 5)},
		"cr.lua":      {strings.Join(lines, "\r"), output("cr.lua", 4)},
		odd:           {strings.Join(lines, "\n"), output(odd, 4)},
		"new\nline":   {strings.Join(lines, "\n"), output("new\nline", 4)},
		"empty.lua":   {"", ""},
		"c-words.lua": {`local int, rt, main, NULL = "*/ ??/", "\0\"1", "%n\\", {errno = 1} print(int, #rt, main, NULL.errno)`, "*/ ??/\t3\t%n\\\t1\n"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t, map[string]string{name: test.text})
			f.neap("run", name).prints(test.want)
			f.neap("build", "-o", "my program", name).prints("")
			f.run("./my program").prints(test.want)
		})
	}
}

func TestEmittedFolderStandsAlone(t *testing.T) {
	t.Parallel()
	suite.Slow(t, "make")
	f := newFolder(t, map[string]string{
		"main.lua": `print(require "old")`, "old.lua": "return 1", "new.lua": "return 2", "mine/Makefile": "mine",
	})
	f.shell("CC=no-such-cc neap build --emit-c main.lua; echo kept > main-c/notes").prints("")
	f.write("main.lua", `print((require "new"))`)
	f.shell("neap build --emit-c main.lua; neap build --emit-c -o again main.lua; rm main-c/notes; diff -r main-c again").prints("")
	f.shell("make -s -j2 -C main-c CFLAGS=-O0; main-c/main").prints("2\n")
	f.shell("cd again; cc *.c -lm; ./a.out").prints("2\n")

	f.neap("build", "--emit-c", "-o", "mine", "main.lua").exits(1, "mine/Makefile: it exists, and Neap did not write it")
	if got := f.list("mine") + ": " + f.read("mine/Makefile"); got != "Makefile: mine" {
		t.Errorf("the folder holds %s", got)
	}
}

// loggingCompiler is tcc, which is quick, and notes each file that it compiles. It waits while a file "hold" exists.
const loggingCompiler = `#!/bin/sh
for word; do case $word in *.c) basename "$word" >> log; while [ -e hold ]; do touch waiting; sleep 0.1; done;; esac; done
exec tcc "$@"
`

func TestCache(t *testing.T) {
	t.Parallel()
	suite.Slow(t, "tcc")
	f := newFolder(t, map[string]string{"main.lua": `print((require "m"))`, "m.lua": "return 1", "logging-cc": loggingCompiler, "tmp/.keep": ""})
	f = f.with("XDG_CACHE_HOME="+filepath.Join(f.path, "cache"), "CC=./logging-cc", "CFLAGS=", "TMPDIR="+filepath.Join(f.path, "tmp"))
	// compiled returns how often each file was compiled by a script.
	compiled := func(script, want string) map[string]int {
		t.Helper()
		f.write("log", "")
		f.shell(script).prints(want)
		counts := map[string]int{}
		for name := range strings.FieldsSeq(f.read("log")) {
			counts[name]++
		}
		return counts
	}
	const rebuild = "neap build main.lua; ./main"

	all := compiled("neap build -o other main.lua & neap build main.lua; wait $!; ./other; ./main", "1\n1\n")
	if len(all) < 10 || slices.Max(slices.Collect(maps.Values(all))) != 1 {
		t.Errorf("two builds at once compiled %v", all)
	}
	if counts := compiled(rebuild, "1\n"); len(counts) != 0 {
		t.Errorf("an unchanged program compiled %v", counts)
	}
	f.write("m.lua", "return 2")
	if counts := compiled(rebuild, "2\n"); len(counts) == 0 || len(counts) > 2 {
		t.Errorf("one edit compiled %v", counts)
	}

	t.Log("An interrupted build changes nothing.")
	f.write("m.lua", "return 3")
	f.write("hold", "")
	f.shell("neap build main.lua & while [ ! -e waiting ]; do sleep 0.1; done; kill $!; wait $!").exits(130, "interrupted")
	f.shell("rm hold; ./main; ls -A tmp").prints("2\n.keep\n")

	t.Log("Nor does one whose writes are cut short, as on a full disk.")
	for _, blocks := range []string{"1", "100", "500"} {
		f.shell("ulimit -f "+blocks+"; neap build main.lua").exits(1, "neap: ")
		f.shell("./main; ls -A tmp").prints("2\n.keep\n")
	}
	f.shell(rebuild).prints("3\n")

	entries, _ := filepath.Glob(filepath.Join(f.path, "cache/neap/*/*"))
	for _, entry := range entries {
		content, err := os.ReadFile(entry)
		if content = append(content, 0); errors.Join(err, os.WriteFile(entry, content[1:], 0o666)) != nil {
			t.Fatal("cannot damage", entry)
		}
	}
	for _, change := range []string{"", "echo '# another version' >> logging-cc; ", "export CFLAGS=-DOTHER; "} {
		if counts := compiled(change+rebuild, "3\n"); len(counts) != len(all) {
			t.Errorf("%q compiled %d files of %d", change, len(counts), len(all))
		}
	}
}

func TestAnInterruptBeforeCompilingLeavesNothing(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{
		"main.lua": hello, "m.c": "", "tmp/.keep": "", "stuck-cc": "#!/bin/sh\n[ \"$1\" = -v ] || { touch waiting; exec sleep 60; }",
	})
	const interrupt = " & %s; kill $!; wait $!"
	f.with("CC=./stuck-cc", "TMPDIR="+filepath.Join(f.path, "tmp")).
		shell("neap build --link m.c main.lua"+fmt.Sprintf(interrupt, "while [ ! -e waiting ]; do sleep 0.1; done")).exits(130, "interrupted")
	f.shell("ls -A tmp").prints(".keep\n")
	// Opening the pipe waits for its reader, which then waits for the text.
	f.shell("mkfifo endless.lua; neap build endless.lua"+fmt.Sprintf(interrupt, "exec 3> endless.lua")).exits(130, "interrupted")
}

func TestHelpVersionAndCompletion(t *testing.T) {
	t.Parallel()
	f := newFolder(t, nil)
	for _, command := range []string{"build", "check", "dump", "explain", "run"} {
		f.neap("--help").exits(0).mentions("\n  " + command + " ")
		f.neap("help", command).exits(0).mentions("Examples:\n  neap " + command)
	}
	f.neap("--version").exits(0).mentions("neap ", "(Lua 5.4)")
	f.neap("completion", "bash").exits(0).mentions("complete ")
	f.neap("__complete", "dump", "").exits(0).mentions("bytecode\n")
	f.neap("__complete", "build", "--disable", "").exits(0).mentions("inline\n")
}

func TestColourAndProgressOnlyOnATerminal(t *testing.T) {
	t.Parallel()
	suite.Slow(t, "script")
	f := newFolder(t, nil).with("TERM=xterm", "NO_COLOR=")
	const onTerminal = `script -qc 'neap build missing.lua' /dev/null`
	f.shell(onTerminal).mentions("\x1b[1;31mneap:\x1b[0m cannot read")
	for _, plain := range []outcome{f.with("NO_COLOR=1").shell(onTerminal), f.shell("neap build missing.lua 2>&1")} {
		if !strings.HasPrefix(plain.stdout, "neap: cannot read") {
			plain.fatalf("want no colour")
		}
	}
	// Progress starts after a second.
	f.write("slow.lua", "os.execute 'sleep 0.6'")
	f.shell(`script -qc 'neap check --skip-valgrind slow.lua' /dev/null`).mentions("\r\x1b[Kprograms checked: ")
}

func TestDumpShowsEachStage(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"hello.lua": hello})
	seen := map[string]string{}
	for _, stage := range []string{"ast", "ir", "bytecode", "owned", "c"} {
		dumped := f.neap("dump", stage, "hello.lua").exits(0)
		dumped.mentions("print")
		if other, ok := seen[dumped.stdout]; ok {
			t.Errorf("%s and %s are the same text", stage, other)
		}
		seen[dumped.stdout] = stage
	}
}
