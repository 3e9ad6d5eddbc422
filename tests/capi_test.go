package tests

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	runtimec "github.com/neap-lua/neap/runtime-c"
	"github.com/neap-lua/neap/tests/harness"
	"github.com/neap-lua/neap/tests/suite"
)

const memcheck = "valgrind -q --error-exitcode=9 --leak-check=full --errors-for-leak-kinds=all "

// capiFolder holds testdata/capi, with Neap's public headers in neap/.
func capiFolder(t *testing.T) *folder {
	t.Helper()
	f := copyOf(t, "testdata/capi")
	for _, header := range runtimec.PublicHeaders() {
		f.write("neap/"+header.Name, header.Text)
	}
	return f
}

func TestCHeadersMatchPUCLua(t *testing.T) {
	t.Parallel()
	suite.Slow(t, "nm")
	f := capiFolder(t)
	// Debian has an earlier release, and the rest are not values.
	skipped := regexp.MustCompile(`RELEASE|_API$|^LUAI_UAC|^LUA_(NUMBER|INTEGER|UNSIGNED|KCONTEXT)$`)
	var constants strings.Builder
	for _, match := range regexp.MustCompile(`#define (LUA\w+) (.)`).FindAllStringSubmatch(runtimec.HostHeader(), -1) {
		if match[2] == `"` && !skipped.MatchString(match[1]) {
			fmt.Fprintf(&constants, "TEXT(%s)\n", match[1])
		} else if !skipped.MatchString(match[1]) {
			fmt.Fprintf(&constants, "NUMBER(%s)\n", match[1])
		}
	}
	f.write("constants.h", constants.String())
	want := f.shell("cc " + harness.PUCHeaders + " layout.c; ./a.out").exits(0)
	want.mentions("LUA_REGISTRYINDEX -1001000\n", "LUA_FILEHANDLE FILE*\n")
	f.shell("cc -Ineap layout.c; ./a.out").prints(want.stdout)

	// C refuses two declarations of a function that differ.
	declarations := regexp.MustCompile(`(?m)^LUA\w*_API [^;]*;`).FindAllString(runtimec.HostHeader(), -1)
	f.write("both.c", "#include <lauxlib.h>\n#include <lualib.h>\n"+strings.Join(declarations, "\n"))
	f.shell("cc -fsyntax-only " + harness.PUCHeaders + " both.c").prints("")

	f.write("loads.lua", "return package.loadlib")
	f.shell(`neap build --no-eval loads.lua
		exports() { nm -D --defined-only --without-symbol-versions "$1" | grep -o 'lua.*' | sort; }
		exports /usr/lib/*-linux-gnu/liblua5.4.so > theirs; exports loads > ours; comm -3 theirs ours`).
		prints("\tlua_closethread\n")
}

// The expected output is PUC Lua 5.4.8's.
func TestCAPIBehavesAsPUCLua(t *testing.T) {
	t.Parallel()
	suite.Slow(t, "valgrind")
	f := capiFolder(t).with("LUA_CPATH=./?.so")
	want := f.read("api.out")
	f.with(suite.Optimised).shell("neap build --link probe.c api.lua; ./api").prints(want)
	f.shell("cc -g -shared -fPIC " + harness.PUCHeaders + " -o probe.so probe.c; neap build --checked api.lua; " + memcheck + "./api").
		prints(want)
}

func TestCHostBehavesAsWithPUCLua(t *testing.T) {
	t.Parallel()
	suite.Slow(t, "valgrind")
	f := capiFolder(t)
	f.shell("neap build --lib --checked tally.lua; rm tally.lua; cc -g " + harness.PUCHeaders + " host.c libtally.a -lm; " + memcheck + "./a.out").
		prints(f.read("host.out"))
}

func TestSharedObjectErrorsNameTheCause(t *testing.T) {
	t.Parallel()
	suite.Slow(t)
	f := newFolder(t, map[string]string{
		"load.lua": `package.cpath = ... require(arg[2])`,
		"text.so":  strings.Repeat("not a library\n", 10),
		"needy.c":  "int absent(void); int luaopen_needy(void *state) { return absent(); }",
	})
	f.shell("neap build --no-eval load.lua; cc -shared -fPIC -o needy.so needy.c; echo > empty.c; cc -shared -o empty.so empty.c").exits(0)
	f.run("./load", "./?.so", "text").exits(1, "error loading module 'text' from file './text.so'", "invalid ELF header")
	f.run("./load", "./?.so", "needy").exits(1, "undefined symbol: absent")
	f.run("./load", "./?.so", "empty").exits(1, "undefined symbol: luaopen_empty")
	for _, version := range []string{"5.1", "5.2", "5.3"} {
		library := strings.TrimSuffix(debianArchive(t, version+"-lpeg"), ".a") + ".so"
		f.run("./load", library, "lpeg").exits(1, "built for another version of Lua")
	}
	f.write("uses.lua", `require "lpeg"`)
	f.neap("run", "uses.lua").exits(1, "neap build")
	f.shell("neap build --no-eval --static uses.lua; ./uses").exits(1, "built without support for loading C modules")
}
