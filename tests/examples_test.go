package tests

import (
	"path/filepath"
	"testing"

	"github.com/neap-lua/neap/tests/suite"
)

func TestExampleToolFromALuaRocksTree(t *testing.T) {
	t.Parallel()
	suite.Slow(t, "luarocks")
	f := copyOf(t, "../examples/luarocks-tool")
	f.shell("sh build.sh").exits(0)
	assertStatic(t, filepath.Join(f.path, "sum"))
	f.shell("rm -r rocks textsum main.lua; printf Wikipedia > text; ./sum text").prints("11e60398 1 text\n")
}

func TestExampleCheckInCI(t *testing.T) {
	t.Parallel()
	suite.Slow(t, "valgrind", "lua5.4")
	f := copyOf(t, "../examples/ci")
	f.shell("sh check.sh && cat report.xml").exits(0).mentions("1 passed, 0 failed", `tests="1" failures="0"`)
	f.shell("sed -i 's/table.remove(self)/table.remove(self, 1)/' stack.lua; sh check.sh").exits(1).mentions("+first\tsecond")
}

func TestExampleCHost(t *testing.T) {
	t.Parallel()
	suite.Slow(t, "valgrind")
	// The same host gives this output with PUC Lua.
	const want = "10 balls: 1451 bounces, 1451 sounds\n20 balls: 1498 bounces, 1498 sounds\n"
	f := copyOf(t, "../examples/c-host")
	f.shell("sh build.sh --checked; rm game.lua").exits(0)
	f.shell("valgrind -q --error-exitcode=9 --leak-check=full --errors-for-leak-kinds=all ./host").prints(want)
	f.shell("valgrind -q --error-exitcode=9 --tool=helgrind ./host").prints(want)

	f.write("mine.h", "mine")
	f.write("game.lua", "")
	f.neap("build", "--lib", "-o", "mine.a", "game.lua").exits(1, "mine.h: it exists, and Neap did not write it")
}
