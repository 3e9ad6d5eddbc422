package toolchain

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"

	"github.com/neap-lua/neap/internal/cache"
	"github.com/neap-lua/neap/internal/safefile"
	runtimec "github.com/neap-lua/neap/runtime-c"
)

// stopDelay is how long an interrupted command has to clean up.
const stopDelay = 2 * time.Second

// workspace is the temporary folder of one build.
type workspace struct {
	*Toolchain
	project *Project
	folder  string
	flags   []string // for the project's own C

	mutex       sync.Mutex // guards the rest
	observer    Observer
	done, total int
}

func (t *Toolchain) newWorkspace(project *Project, observer Observer) (*workspace, error) {
	folder, err := os.MkdirTemp("", "neap-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary folder in %s: %w", os.TempDir(), safefile.Cause(err))
	}
	w := &workspace{Toolchain: t, project: project, folder: folder, flags: t.flagsFor(project), observer: observer}
	if err := w.write(runtimec.Headers()...); err != nil {
		w.remove()
		return nil, err
	}
	return w, nil
}

func (w *workspace) remove() { _ = os.RemoveAll(w.folder) } // at worst, litter among temporary files

func (w *workspace) path(name string) string { return filepath.Join(w.folder, name) }

func (w *workspace) write(files ...File) error {
	for _, file := range files {
		if err := os.WriteFile(w.path(file.Name), []byte(file.Text), 0o666); err != nil {
			return fmt.Errorf("cannot write a temporary file in %s: %w", os.TempDir(), safefile.Cause(err))
		}
	}
	return nil
}

func (w *workspace) advance(steps int) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.done += steps
	w.observer.Progress("compiling C files", w.done, w.total)
}

// cached puts a file in the workspace, from the cache or by calling create, and returns its path.
func (w *workspace) cached(ctx context.Context, name string, key cache.Key, create func() error) (string, error) {
	created := false
	content, err := w.cache.Get(ctx, key, func() ([]byte, error) {
		if err := create(); err != nil {
			return nil, err
		}
		created = true
		return os.ReadFile(w.path(name))
	})
	if err == nil && !created {
		err = w.write(File{Name: name, Text: string(content)})
	}
	return w.path(name), err
}

func (w *workspace) run(ctx context.Context, failure string, words []string) error {
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Env = append(os.Environ(), "TMPDIR="+w.folder)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = stopDelay
	output, err := command.CombinedOutput()
	if err != nil {
		return commandError(ctx, failure, err, output)
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	_, _ = w.observer.Write(output) // a lost warning does not spoil the result
	return nil
}
