package toolchain

import (
	"context"
	"os"
	"slices"

	"github.com/neap-lua/neap/internal/cache"
)

// Build returns the bytes of the project's executable, or of its archive if it is a library.
func (t *Toolchain) Build(ctx context.Context, project *Project, observer Observer) ([]byte, error) {
	w, err := t.newWorkspace(project, observer)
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
	failure := "linking failed"
	if len(linked) > 0 {
		failure += "; a C module needs each of its files after a --link, and its libraries in LDFLAGS"
	}
	return w.run(ctx, failure, slices.Concat(w.compiler, w.compileFlags, dropUnused, []string{"-o", result},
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
