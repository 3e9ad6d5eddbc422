//go:build unix

package standalone

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A session owns its process, so the test binary starts itself again as the command.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "run" {
		os.Exit(Main(os.Args[2:]))
	}
	m.Run()
}

// shell prepares a script, in which `lua` is the command, in a folder with some Lua files.
func shell(t *testing.T, script string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "sh", "-c", `lua() { "$SELF" run "$@"; }; exec 2>&1; `+script)
	command.Dir, command.Env = t.TempDir(), []string{"SELF=" + self, "PATH=" + os.Getenv("PATH")}
	for name, content := range map[string]string{
		"args.lua":   "#!/usr/bin/env lua\nprint(arg[0], #arg, arg[-1], ...)",
		"mod-v2.lua": "return 'module'",
		"wide.lua":   "\xff\xfex\x00",
	} {
		if err := os.WriteFile(filepath.Join(command.Dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return command
}

func TestCommandLines(t *testing.T) {
	const guard = `x = setmetatable({}, {__gc = function() print("finalized") end}) `
	for script, want := range map[string]string{
		`lua -W args.lua a -e`:                       "args.lua\t2\t-W\ta\t-e\n",
		`lua -- args.lua`:                            "args.lua\t0\t--\n",
		`lua - x < args.lua`:                         "-\t1\trun\tx\n",
		`echo 'print(1)' | lua`:                      "1\n",
		`lua -e 'x=1' '-eprint(x)' -v`:               banner + "1\n",
		`lua -lmod-v2 -l m=mod-v2 -e 'print(mod,m)'`: "module\tmodule\n",

		`LUA_INIT='x=1' LUA_INIT_5_4='x=2' lua -e 'print(x)'`:                "2\n",
		`LUA_INIT=@args.lua lua -e ''`:                                       "run\t2\t",
		`LUA_INIT='x=1' LUA_PATH=p lua -E -e 'print(x, #package.path > 1)'`:  "nil\ttrue\n",
		`LUA_PATH=a LUA_PATH_5_4='b;;' lua -e 'print(package.path)'`:         "b;/usr/",
		`lua -e 'warn("off")' -W -e 'warn("o", "n") warn("@off") warn("x")'`: "Lua warning: on\n",

		`lua -x; echo $?`:         "neap: unrecognized option '-x'\nUsage:",
		`lua -e`:                  "neap: '-e' needs argument\n",
		`lua absent.lua; echo $?`: "neap: cannot open absent.lua: No such file or directory\n1\n",
		`lua wide.lua`:            "neap: wide.lua: the file is encoded as UTF-16",
		`lua -e 'error{}'`:        "neap: (error object is a table value)\nstack traceback:\n",
		`lua -e 'error"x"'`:       "neap: (command line):1: x\nstack traceback:\n\t[C]: in function 'error'\n\t(command line):1: in main chunk\n\t[C]: in ?\n",
		`lua -e '` + guard + `'`:  "finalized\n",
		`lua -e '` + guard + `os.exit(3)'; echo $?`:        "3\n",
		`lua -e '` + guard + `os.exit(3, true)'; echo $?`:  "finalized\n3\n",
		`lua -e 'io.open("f", "w"):write("kept")'; cat f`:  "kept",
		`lua -e 'io.write("waiting") os.exit(false)'`:      "waiting",
		`touch c.so; lua -e 'print(pcall(require, "c"))'`:  "false\terror loading module 'c' from file './c.so':\n\tthe VM cannot load C modules",
		`printf '1 + 1\nif x then\nend\nx.y\n' | lua -i`:   banner + "> 2\n> >> > stdin:1: attempt to index a nil value (global 'x')\n",
		`echo 'return 1,' | lua -e '_PROMPT2 = "more"' -i`: banner + "> more",

		`lua -e 'local x <close> = setmetatable({}, {__close = function() print("closed") end}) os.exit(0, true)'`: "closed\n",
	} {
		t.Run(script, func(t *testing.T) {
			if output, _ := shell(t, script).Output(); !strings.HasPrefix(string(output), want) {
				t.Errorf("got %q, want it to start with %q", output, want)
			}
		})
	}
}

func TestInterruptIsALuaError(t *testing.T) {
	command := shell(t, `exec "$SELF" run -e 'print(pcall(function() print("ready") repeat until false end))'`)
	pipe, err := command.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	output := bufio.NewReader(pipe)
	if _, err := output.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	rest, _ := io.ReadAll(output)
	if err := command.Wait(); err != nil || !strings.HasPrefix(string(rest), "false\t") || !strings.HasSuffix(string(rest), "interrupted!\n") {
		t.Errorf("got %q, %v", rest, err)
	}
}

func TestRunningOutOfMemoryIsALuaError(t *testing.T) {
	if testing.Short() {
		t.Skip("fills hundreds of megabytes")
	}
	for _, greedy := range []string{
		`("x"):rep(2e9)`,
		`(function() local s = "x" while true do s = s .. s end end)()`,
		`load(("x=1 "):rep(1e6))`,
		`(function() for i = 1, 40 do local s = ("x"):rep(5e7 * i) end end)()`,
		`(function() local t = {} for i = 1, 1e12 do t[i] = i end end)()`,
		`(function() local t while true do t = {t, ("x"):rep(1e4)} end end)()`,
	} {
		script := `ulimit -v 2000000; lua -e 'for _ = 1, 2 do print(pcall(function() return ` + greedy + ` end)) end'`
		if output, err := shell(t, script).Output(); err != nil || string(output) != strings.Repeat("false\tnot enough memory\n", 2) {
			t.Errorf("%s: got %.300s, %v", greedy, output, err)
		}
	}
}
