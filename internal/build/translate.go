package build

import (
	"context"
	"strings"

	"github.com/neap-lua/neap/codegen/cgen"
	"github.com/neap-lua/neap/internal/modules"
	"github.com/neap-lua/neap/internal/native"
	"github.com/neap-lua/neap/internal/toolchain"
	"github.com/neap-lua/neap/lualib"
)

// The optional parts of the runtime, by the C function that sets each up.
const (
	evaluatorFeature = "rt_feature_eval"
	cModulesFeature  = "rt_feature_c_modules"
)

// meetsForeignC reports whether a C host or module may run, which can do all that Lua code can.
func meetsForeignC(bundle *modules.Bundle, options Options) bool {
	return loadsCModules(bundle, options) || options.Library || len(options.Link) > 0
}

func needsEvaluator(bundle *modules.Bundle, options Options) bool {
	return (bundle.LoadsCode || meetsForeignC(bundle, options)) && !options.NoEval
}

func loadsCModules(bundle *modules.Bundle, options Options) bool {
	return (bundle.LoadsCModules || options.Library) && !options.Static
}

func nativeOptions(bundle *modules.Bundle, options Options) native.Options {
	return native.Options{
		Optimise: options.Optimise, Disabled: options.Disabled, ManyStates: options.Library,
		Open: needsEvaluator(bundle, options) || meetsForeignC(bundle, options),
	}
}

func translate(ctx context.Context, bundle *modules.Bundle, openers []string, options Options) (*toolchain.Project, error) {
	project := &toolchain.Project{
		Linked: options.Link, Checked: options.Checked, Library: options.Library, Static: options.Static,
		LoadsCModules: loadsCModules(bundle, options),
	}
	entry := cgen.EntryOptions{ManyStates: options.Library}
	libraries := bundle.Libraries
	if meetsForeignC(bundle, options) {
		libraries = modules.StandardLibraries
	}
	var library []lualib.Module
	for _, name := range libraries {
		entry.Features = append(entry.Features, "rt_open_"+strings.Replace(name, "_G", "base", 1))
		if name == "package" {
			library = append(library, lualib.Package())
		}
	}
	if needsEvaluator(bundle, options) {
		library = append(library, lualib.Evaluator())
		entry.Features = append(entry.Features, evaluatorFeature)
	}
	if project.LoadsCModules {
		entry.Features = append(entry.Features, cModulesFeature)
	}
	if len(openers) > 0 {
		file, err := linkedModules(openers)
		if err != nil {
			return nil, err
		}
		project.Generated = append(project.Generated, file)
		entry.Features = append(entry.Features, linkedFeature)
	}

	settings := nativeOptions(bundle, options)
	output, err := native.Compile(bundle.Program, settings)
	if err != nil {
		return nil, err
	}
	for _, module := range library {
		compiled, err := compileLibrary(ctx, module, settings)
		if err != nil {
			return nil, err
		}
		output.Append(compiled)
	}
	for _, file := range append(output.Files, cgen.Entry(output, entry)) {
		project.Generated = append(project.Generated, toolchain.File{Name: file.Name, Text: file.Text})
	}
	return project, nil
}
