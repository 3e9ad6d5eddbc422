// Package build leads a Lua program through the native back end to its output.
//
// Prepare does all that needs no C compiler, and checks that the output may be
// written; Job.Run does the rest. Nothing at the output's path changes until the
// whole result exists. The package prints nothing: notes are data, and progress
// goes to an observer.
package build

import (
	"context"
	"errors"
	"slices"

	"github.com/neap-lua/neap/internal/diagnostic"
	"github.com/neap-lua/neap/internal/modules"
	"github.com/neap-lua/neap/internal/safefile"
	"github.com/neap-lua/neap/internal/toolchain"
	runtimec "github.com/neap-lua/neap/runtime-c"
)

// Options are the choices of one build.
type Options struct {
	Files   []string // the main chunk, or the modules of a library
	Output  string   // empty for a name made from the first file's
	Include []string // globs of further modules
	Link    []string // C modules

	Optimise bool
	Disabled []string // names of passes
	Checked  bool
	NoEval   bool
	Static   bool
	Library  bool
	EmitC    bool
}

// Job is a build whose Lua has been translated to C.
type Job struct {
	Notes []diagnostic.Message // what is left until run time

	options Options
	tools   *toolchain.Toolchain // nil if no C has to be read or compiled
	project *toolchain.Project
}

// Prepare translates a program.
func Prepare(ctx context.Context, options Options) (*Job, error) {
	job := &Job{options: options}
	var openers []string
	var err error
	if len(options.Link) > 0 || !options.EmitC {
		if job.tools, err = toolchain.FromEnvironment(ctx); err != nil {
			return nil, err
		}
	}
	if len(options.Link) > 0 {
		if openers, err = job.tools.Openers(ctx, options.Link); err != nil {
			return nil, err
		}
	}
	// Translation cannot be stopped, but it makes nothing that needs cleaning up, so it can be abandoned.
	translated := make(chan error, 1)
	go func() { translated <- job.translate(ctx, openers) }()
	select {
	case err := <-translated:
		return job, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (j *Job) translate(ctx context.Context, openers []string) error {
	bundle, err := discover(j.options, openers)
	if err != nil {
		return err
	}
	if err := j.chooseOutput(slices.Concat(bundle.Inputs, j.options.Link)); err != nil {
		return err
	}
	j.Notes = bundle.Notes
	j.project, err = translate(ctx, bundle, openers, j.options)
	return err
}

func discover(options Options, openers []string) (*modules.Bundle, error) {
	search := modules.Options{
		Include: options.Include, Openers: openers, Static: options.Static, Path: modules.LuaPath(), CPath: modules.CPath(),
	}
	if options.Library {
		search.Files = options.Files
	} else if search.Main = options.Files[0]; search.Main == "" {
		return nil, errors.New("the file name is empty")
	}
	return modules.Discover(search)
}

// Run compiles the C and writes the output.
func (j *Job) Run(ctx context.Context, observer toolchain.Observer) error {
	if j.options.EmitC {
		return j.project.WriteFolder(j.options.Output, j.name())
	}
	result, err := j.tools.Build(ctx, j.project, observer)
	if err != nil {
		return err
	}
	if !j.options.Library {
		return safefile.Write(j.options.Output, result, 0o777)
	}
	if err := safefile.Write(j.headerPath(), []byte(headerBanner+runtimec.HostHeader()), 0o666); err != nil {
		return err
	}
	return safefile.Write(j.options.Output, result, 0o666)
}
