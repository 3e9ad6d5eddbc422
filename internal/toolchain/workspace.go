package toolchain

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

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

	mutex       sync.Mutex // guards the counts, Progress and Warnings
	done, total int
}

// Build returns the bytes of the project's executable, or of its archive if it is a library.
func (t *Toolchain) Build(ctx context.Context, project *Project) ([]byte, error) {
	w, err := t.newWorkspace(project)
	if err != nil {
		return nil, err
	}
	defer w.remove()

	result := w.path("result")
	if project.Library {
		err = w.buildLibrary(ctx, result)
	} else {
		err = w.buildExecutable(ctx, result)
	}
	if err != nil {
		return nil, err
	}
	return os.ReadFile(result)
}

func (t *Toolchain) newWorkspace(project *Project) (*workspace, error) {
	folder, err := os.MkdirTemp("", "neap-")
	if err != nil {
		return nil, fmt.Errorf("cannot make a temporary folder in %s: %w", os.TempDir(), safefile.Cause(err))
	}
	w := &workspace{Toolchain: t, project: project, folder: folder, flags: slices.Clone(codeFlags)}
	// Line tables cost little, and let perf, gdb and valgrind show Lua lines.
	w.flags = append(w.flags, "-g1")
	if project.Checked && !t.isTiny {
		w.flags = append(w.flags, "-gdwarf-4") // valgrind 3.19 cannot read clang's DWARF 5
	}
	for _, name := range project.macros() {
		w.flags = append(w.flags, "-D"+name)
	}
	if project.Library {
		// Generated code reads the thread's current state all the time.
		w.flags = append(w.flags, "-fPIC", "-ftls-model=initial-exec")
	} else {
		// Debuggers then find the same tables among the debug data, which strip removes.
		w.flags = append(w.flags, "-fno-asynchronous-unwind-tables", "-fno-unwind-tables")
	}
	w.flags = append(w.flags, t.compileFlags...)
	if t.isTiny {
		w.flags = append(w.flags, "-Wno-error", "-w") // it does not know which functions never return
	}

	err = w.write(runtimec.Headers()...)
	if err != nil {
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

func (w *workspace) buildExecutable(ctx context.Context, result string) error {
	whole, onDemand := w.project.sources()
	w.total = len(whole) + len(w.project.Linked)
	runtimeArchive, err := w.runtimeArchive(ctx, onDemand)
	if err != nil {
		return err
	}
	objects, err := w.compileAll(ctx, whole)
	if err != nil {
		return err
	}
	linked, err := w.compileLinked(ctx)
	if err != nil {
		return err
	}
	var dropUnused []string
	switch {
	case w.isApple:
		dropUnused = []string{"-Wl,-dead_strip"}
	case !w.isTiny:
		dropUnused = []string{"-Wl,--gc-sections"}
	}
	return w.run(ctx, "linking failed", slices.Concat(w.compiler, w.compileFlags, dropUnused, []string{"-o", result},
		objects, linked, []string{runtimeArchive}, w.linkFlags, w.project.libraryFlags()))
}

func (w *workspace) buildLibrary(ctx context.Context, result string) error {
	whole, onDemand := w.project.sources()
	w.total = len(whole) + len(onDemand) + len(w.project.Linked)
	objects, err := w.compileAll(ctx, slices.Concat(whole, onDemand))
	if err != nil {
		return err
	}
	linked, err := w.compileLinked(ctx)
	if err != nil {
		return err
	}
	return w.archive(ctx, result, slices.Concat(objects, linked))
}

func (w *workspace) runtimeArchive(ctx context.Context, sources []File) (string, error) {
	inputs := slices.Clone(w.archiver)
	for _, source := range sources {
		inputs = append(inputs, w.objectKey(source).String())
	}
	const name = "runtime.a"
	return w.cached(ctx, name, cache.NewKey(inputs...), func() error {
		w.total += len(sources)
		objects, err := w.compileAll(ctx, sources)
		if err != nil {
			return err
		}
		return w.archive(ctx, w.path(name), objects)
	})
}

func (w *workspace) archive(ctx context.Context, result string, objects []string) error {
	return w.run(ctx, "making an archive failed", slices.Concat(w.archiver, []string{"rcs", result}, objects))
}

// compileAll returns the path of each source's object.
func (w *workspace) compileAll(ctx context.Context, sources []File) ([]string, error) {
	// The longest start first, so that no processor is left alone with one at the end.
	order := make([]int, len(sources))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(sources[b].Text) - len(sources[a].Text) })

	w.Progress(w.done, w.total)
	objects := make([]string, len(sources))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, i := range order {
		group.Go(func() (err error) {
			objects[i], err = w.compile(ctx, sources[i])
			w.step()
			return err
		})
	}
	return objects, group.Wait()
}

func (w *workspace) step() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.done++
	w.Progress(w.done, w.total)
}

func (w *workspace) objectKey(source File) cache.Key {
	inputs := slices.Concat([]string{w.identity.String(), source.Name, source.Text}, w.flags)
	for _, header := range runtimec.Included(source.Text) {
		inputs = append(inputs, header.Name, header.Text)
	}
	return cache.NewKey(inputs...)
}

func (w *workspace) compile(ctx context.Context, source File) (string, error) {
	name := strings.TrimSuffix(source.Name, ".c") + ".o"
	return w.cached(ctx, name, w.objectKey(source), func() error {
		if err := w.write(source); err != nil {
			return err
		}
		// The object must not remember the folders of the build that first made it.
		current, _ := os.Getwd()
		return w.run(ctx, "the C compiler failed on "+source.Name, slices.Concat(w.compiler, w.flags, []string{
			"-fdebug-prefix-map=" + current + "=.", "-ffile-prefix-map=" + w.folder + "=neap",
			"-c", w.path(source.Name), "-o", w.path(name),
		}))
	})
}

// cached puts a file in the workspace, from the cache or by calling create, and returns its path.
func (w *workspace) cached(ctx context.Context, name string, key cache.Key, create func() error) (string, error) {
	created := false
	content, err := w.Cache.Get(ctx, key, func() ([]byte, error) {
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
	_, _ = w.Warnings.Write(output) // a lost warning does not spoil the result
	return nil
}
