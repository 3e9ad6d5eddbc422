// Package tests drives the neap command as a user would.
package tests

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/neap-lua/neap/tests/suite"
)

func TestMain(m *testing.M) { suite.Main(m) }

// folder is a temporary folder in which a test runs commands.
type folder struct {
	t           *testing.T
	path        string
	environment []string
	input       string
}

// newFolder takes the files' texts by name.
func newFolder(t *testing.T, files map[string]string) *folder {
	t.Helper()
	f := &folder{t: t, path: t.TempDir()}
	for name, text := range files {
		f.write(name, text)
	}
	return f
}

// copyOf returns a folder with the files of one in the repository.
func copyOf(t *testing.T, source string) *folder {
	t.Helper()
	f := newFolder(t, nil)
	if err := os.CopyFS(f.path, os.DirFS(source)); err != nil {
		t.Fatal(err)
	}
	return f
}

// with returns the same folder, with more variables for its commands.
func (f *folder) with(variables ...string) *folder {
	extended := *f
	extended.environment = slices.Concat(f.environment, variables)
	return &extended
}

func (f *folder) write(name, text string) {
	f.t.Helper()
	path := filepath.Join(f.path, name)
	mode := os.FileMode(0o666)
	if strings.HasPrefix(text, "#!/bin/sh") {
		mode = 0o777
	}
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), mode)); err != nil {
		f.t.Fatal(err)
	}
}

func (f *folder) read(name string) string {
	f.t.Helper()
	return readFile(f.t, filepath.Join(f.path, name))
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// list returns the names in a subfolder, joined by spaces.
func (f *folder) list(name string) string {
	f.t.Helper()
	entries, err := os.ReadDir(filepath.Join(f.path, name))
	if err != nil {
		f.t.Fatal(err)
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return strings.Join(names, " ")
}

func (f *folder) command(name string, arguments ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(f.t.Context(), suite.HangLimit)
	f.t.Cleanup(cancel)
	command := exec.CommandContext(ctx, name, arguments...)
	command.Dir = f.path
	command.Env = append(command.Environ(), "PATH="+filepath.Dir(suite.Neap(f.t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	command.Env = append(command.Env, f.environment...)
	command.Stdin = strings.NewReader(f.input)
	command.WaitDelay = time.Second
	return command
}

// outcome is how a command ended.
type outcome struct {
	t              *testing.T
	command        string
	stdout, stderr string
	status         int
}

func (f *folder) run(name string, arguments ...string) outcome {
	f.t.Helper()
	command := f.command(name, arguments...)
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		f.t.Fatal(err)
	}
	return outcome{f.t, command.String(), stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

func (f *folder) neap(arguments ...string) outcome {
	f.t.Helper()
	return f.run(suite.Neap(f.t), arguments...)
}

// shell runs a script that finds neap on its PATH.
func (f *folder) shell(script string) outcome {
	f.t.Helper()
	return f.run("sh", "-ec", script)
}

func (o outcome) fatalf(format string, arguments ...any) {
	o.t.Helper()
	o.t.Fatalf("%s\n%s\nstatus %d\nstdout: %.3000s\nstderr: %.3000s", o.command, fmt.Sprintf(format, arguments...), o.status, o.stdout, o.stderr)
}

// exits checks the status, and that standard error holds each of the texts.
func (o outcome) exits(status int, messages ...string) outcome {
	o.t.Helper()
	if o.status != status {
		o.fatalf("want status %d", status)
	}
	for _, message := range messages {
		if !strings.Contains(o.stderr, message) {
			o.fatalf("want %q on standard error", message)
		}
	}
	return o
}

// prints checks for success with exactly this output.
func (o outcome) prints(want string) {
	o.t.Helper()
	if o.exits(0).stdout != want {
		o.fatalf("want the output %q", want)
	}
}

// mentions checks that the output holds each of the texts.
func (o outcome) mentions(texts ...string) {
	o.t.Helper()
	for _, text := range texts {
		if !strings.Contains(o.stdout, text) {
			o.fatalf("want %q in the output", text)
		}
	}
}
