package toolchain

import (
	"context"
	"os"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/neap-lua/neap/internal/cache"
	runtimec "github.com/neap-lua/neap/runtime-c"
)

// flagsFor returns what a project's own C is compiled with.
func (t *Toolchain) flagsFor(project *Project) []string {
	// Line tables cost little, and let perf, gdb and valgrind show Lua lines.
	flags := slices.Concat(codeFlags, []string{"-g1"})
	if project.Checked && !t.isTiny {
		flags = append(flags, "-gdwarf-4") // valgrind 3.19 cannot read clang's DWARF 5
	}
	for _, name := range project.macros() {
		flags = append(flags, "-D"+name)
	}
	if project.Library {
		// Generated code reads the thread's current state all the time.
		flags = append(flags, "-fPIC", "-ftls-model=initial-exec")
	} else {
		// Debuggers then find the same tables among the debug data, which strip removes.
		flags = append(flags, "-fno-asynchronous-unwind-tables", "-fno-unwind-tables")
	}
	if t.isGNU {
		// Long searches for an earlier load or store take a seventh of its time, and find nothing.
		flags = append(flags, "--param=sccvn-max-alias-queries-per-access=60", "--param=dse-max-alias-queries-per-store=8")
	}
	flags = append(flags, t.compileFlags...)
	if t.isTiny {
		flags = append(flags, "-Wno-error", "-w") // it does not know which functions never return
	}
	return flags
}

// compileAll returns the path of each source's object.
func (w *workspace) compileAll(ctx context.Context, sources []File) ([]string, error) {
	// The longest start first, so that no processor is left alone with one at the end.
	order := make([]int, len(sources))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(sources[b].Text) - len(sources[a].Text) })

	w.advance(0)
	objects := make([]string, len(sources))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, i := range order {
		group.Go(func() (err error) {
			objects[i], err = w.compile(ctx, sources[i])
			w.advance(1)
			return err
		})
	}
	return objects, group.Wait()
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
