// Package harness holds what the end-to-end tests and the benchmark command share.
//
// A test program is a NAME.lua beside a NAME.out. Two kinds of comment, each on a
// line of its own, say how it differs from the others:
//
//	-- build flags: --include pl.*
//	-- skip in: vm evaluator (the reason)
package harness

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/neap-lua/neap/internal/check"
)

// LuaPath finds Debian's libraries, some of which run on 5.4 but are filed only under older versions.
const LuaPath = "./?.lua;./?/init.lua;/usr/share/lua/5.4/?.lua;/usr/share/lua/5.4/?/init.lua;" +
	"/usr/share/lua/5.3/?.lua;/usr/share/lua/5.1/?.lua;/usr/share/lua/5.1/?/init.lua"

// PUCHeaders is the flag that finds Debian's liblua5.4-dev.
const PUCHeaders = "-I/usr/include/lua5.4"

// IsolateEnvironment keeps the user's own Lua settings out of this process and its children.
func IsolateEnvironment() error {
	for _, name := range []string{"LUA_PATH_5_4", "LUA_CPATH", "LUA_CPATH_5_4", "LUA_INIT", "LUA_INIT_5_4"} {
		if err := os.Unsetenv(name); err != nil {
			return err
		}
	}
	return os.Setenv("LUA_PATH", LuaPath)
}

// BuildTool compiles cmd/neap into a folder, and returns its path.
func BuildTool(ctx context.Context, folder string) (string, error) {
	tool := filepath.Join(folder, "neap")
	command := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", tool, "github.com/neap-lua/neap/cmd/neap")
	command.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building neap: %w\n%s", err, output)
	}
	return tool, nil
}

// Program is a Lua file with its expected output.
type Program struct {
	Path       string
	Expected   string
	BuildFlags []string
	Skipped    []string // names of modes
}

// Name returns the file's name without its extension.
func (p Program) Name() string { return strings.TrimSuffix(filepath.Base(p.Path), ".lua") }

// Programs returns the programs in files and folders. A Lua file with no
// expected output is taken for a module.
func Programs(paths ...string) ([]Program, error) {
	files, err := check.Programs(paths)
	if err != nil {
		return nil, err
	}
	var programs []Program
	for _, path := range files {
		expected, err := os.ReadFile(check.ExpectedPath(path))
		if os.IsNotExist(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		source, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		program := Program{Path: path, Expected: string(expected)}
		for line := range strings.Lines(string(source)) {
			if flags, ok := strings.CutPrefix(line, "-- build flags:"); ok {
				program.BuildFlags = strings.Fields(flags)
			} else if modes, ok := strings.CutPrefix(line, "-- skip in:"); ok {
				modes, _, _ = strings.Cut(modes, "(")
				program.Skipped = append(program.Skipped, strings.Fields(modes)...)
			}
		}
		programs = append(programs, program)
	}
	if len(programs) == 0 {
		return nil, fmt.Errorf("no Lua file in %s has a .out beside it", strings.Join(paths, ", "))
	}
	return programs, nil
}
