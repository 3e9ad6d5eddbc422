// Package suite is what the end-to-end tests share: a freshly built tool, and the
// modes in which they run a program.
//
// The C compiler takes nearly all their time. So it optimises only in the modes
// that stand for a user's build, and the tests lie in several packages, which
// each have Go's time limit to themselves.
//
// With -short, every program runs on the VM and a few natively. Otherwise a missing
// tool or library fails the test that needs it: .ci/install lists them.
package suite

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/neap-lua/neap/tests/harness"
)

// Settings of the C compiler. Any warning in the runtime or in generated C is a failure.
const (
	Optimised   = "CFLAGS=-Wall -Wextra -Werror"
	Unoptimised = Optimised + " -O0" // the default
	Sanitized   = Unoptimised + " -fsanitize=address,undefined -fno-sanitize-recover=all"
)

// HangLimit only ends a run that would never end.
const HangLimit = 5 * time.Minute

// scratch lasts as long as the package's tests.
var scratch string

// Main is the body of a package's TestMain.
func Main(m *testing.M) {
	var err error
	scratch, err = os.MkdirTemp("", "neap-tests-")
	name, flags, _ := strings.Cut(Unoptimised, "=")
	if err = errors.Join(err, harness.IsolateEnvironment(), os.Setenv(name, flags)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	m.Run()
}

// root is the folder of go.mod.
var root = sync.OnceValue(func() string {
	folder, _ := filepath.Abs(".")
	for filepath.Dir(folder) != folder {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
		folder = filepath.Dir(folder)
	}
	return folder
})

var buildTool = sync.OnceValues(func() (string, error) {
	// Go repeats a test only if a file that it looked at has changed, and it does
	// not see those that the child process reads. Listing a folder covers its files.
	err := filepath.WalkDir(root(), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root() && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return harness.BuildTool(context.Background(), scratch)
})

// Neap returns the path of the tool.
func Neap(t *testing.T) string {
	t.Helper()
	tool, err := buildTool()
	if err != nil {
		t.Fatal(err)
	}
	return tool
}

// Slow leaves a test out of -short, and fails it if a command that it needs is missing.
func Slow(t *testing.T, commands ...string) {
	t.Helper()
	if testing.Short() {
		t.Skip("not with -short")
	}
	for _, name := range commands {
		if _, err := exec.LookPath(name); err != nil {
			t.Fatalf("this test needs %s: run .ci/install, or test with -short", name)
		}
	}
}
