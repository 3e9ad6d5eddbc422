// Package toolchain turns generated C and the runtime into an executable, an
// archive or a folder of sources.
//
// A Project says what to build and a Toolchain says with what. Every file is
// compiled on its own, in parallel, in a temporary folder. Its object is cached
// under a key of the compiler, the flags, its text and the headers that it reaches.
// Commands run without a shell, and their results reach the user's folders only
// through package safefile.
package toolchain

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/neap-lua/neap/internal/cache"
)

// Toolchain is a C compiler and an archiver, with the user's flags.
type Toolchain struct {
	cache                   *cache.Cache
	compiler, archiver      []string
	compileFlags, linkFlags []string
	identity                cache.Key // changes when the compiler might give other objects
	isGNU, isTiny, isApple  bool
}

// Observer is told how a build goes. Calls do not overlap.
type Observer interface {
	io.Writer // takes what a command prints when it succeeds
	Progress(activity string, done, total int)
}

// silent is the Observer of work whose warnings will come again.
type silent struct{ io.Writer }

func (silent) Progress(string, int, int) {}

// compilerVariables are the environment's ways to change what a compiler does.
var compilerVariables = []string{
	"CPATH", "C_INCLUDE_PATH", "COMPILER_PATH", "GCC_EXEC_PREFIX", "REALGCC", "SDKROOT", "MACOSX_DEPLOYMENT_TARGET",
}

// FromEnvironment finds the tools that CC and AR name, and reads CFLAGS and LDFLAGS.
func FromEnvironment(ctx context.Context) (*Toolchain, error) {
	t := &Toolchain{cache: cache.User()}
	for _, variable := range []struct {
		name, fallback string
		words          *[]string
	}{{"CC", "cc", &t.compiler}, {"AR", "ar", &t.archiver}, {"CFLAGS", "", &t.compileFlags}, {"LDFLAGS", "", &t.linkFlags}} {
		var err error
		if *variable.words, err = splitWords(variable.name, variable.fallback); err != nil {
			return nil, err
		}
	}

	path, err := exec.LookPath(t.compiler[0])
	if err != nil {
		return nil, fmt.Errorf("no C compiler: cannot find %q; install gcc or clang, set CC to a compiler, "+
			"or use 'neap run', which needs none", t.compiler[0])
	}
	probe := exec.CommandContext(ctx, path, slices.Concat(t.compiler[1:], []string{"-v"})...)
	probe.Env = append(os.Environ(), "LC_ALL=C")
	version, err := probe.CombinedOutput()
	if err != nil {
		return nil, commandError(ctx, fmt.Sprintf("the C compiler %q does not work", strings.Join(t.compiler, " ")), err, version)
	}
	t.isGNU = strings.Contains(string(version), "\ngcc version ")
	t.isTiny = strings.HasPrefix(string(version), "tcc ")
	t.isApple = strings.Contains(string(version), "-apple-")

	facts := slices.Concat([]string{path, FileStamp(path), string(version)}, t.compiler)
	for _, flag := range t.compileFlags {
		// A flag may name a header that it forces in, or a file of further flags.
		facts = append(facts, flag, FileStamp(strings.TrimPrefix(flag, "@")))
	}
	for _, name := range compilerVariables {
		facts = append(facts, os.Getenv(name))
	}
	t.identity = cache.NewKey(facts...)
	return t, nil
}

// splitWords reads a variable as a shell would split it, but expands and runs nothing.
func splitWords(name, fallback string) ([]string, error) {
	text := cmp.Or(strings.TrimSpace(os.Getenv(name)), fallback)
	parser := shellwords.NewParser()
	words, err := parser.Parse(text)
	if err != nil || parser.Position >= 0 || (len(words) == 0 && text != "") {
		return nil, fmt.Errorf("cannot split %s=%s into words: it has an open quote or an unquoted shell operator", name, text)
	}
	return words, nil
}

// FileStamp returns text that changes whenever a regular file does.
func FileStamp(path string) string {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
}

// commandErrorLines bounds how much of a failed command's output a message quotes.
const commandErrorLines = 30

func commandError(ctx context.Context, what string, err error, output []byte) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	if lines[0] == "" {
		return fmt.Errorf("%s: %w", what, err)
	}
	if len(lines) > commandErrorLines {
		lines = append(lines[:commandErrorLines], fmt.Sprintf("... and %d more lines", len(lines)-commandErrorLines))
	}
	return fmt.Errorf("%s:\n%s", what, strings.Join(lines, "\n"))
}
