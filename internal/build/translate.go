package build

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/neap-lua/neap/codegen/cgen"
	"github.com/neap-lua/neap/internal/cache"
	"github.com/neap-lua/neap/internal/modules"
	"github.com/neap-lua/neap/internal/native"
	"github.com/neap-lua/neap/internal/toolchain"
	"github.com/neap-lua/neap/lower"
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lualib"
	"github.com/neap-lua/neap/ownership"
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

// compileLibrary returns the C of one of Neap's own modules, which depends only on
// this tool and the settings, and so is cached.
func compileLibrary(ctx context.Context, module lualib.Module, settings native.Options) (*cgen.Output, error) {
	settings.Open, settings.Optimise, settings.Disabled = true, true, module.SkippedPasses
	store := cache.User()
	tool, err := os.Executable()
	stamp := toolchain.FileStamp(tool)
	if err != nil || stamp == "" {
		store = nil
	}
	key := cache.NewKey(tool, stamp, fmt.Sprintf("%#v", settings), module.Name, module.Source)
	encoded, err := store.Get(ctx, key, func() ([]byte, error) {
		chunk, err := lower.Source("="+module.Name, []byte(module.Source), lower.Options{Module: module.Name, Library: true})
		if err != nil {
			return nil, err
		}
		output, err := native.Compile(&ir.Program{Modules: []*ir.Chunk{chunk}}, settings)
		if err != nil {
			return nil, err
		}
		return json.Marshal(output)
	})
	if err != nil {
		return nil, err
	}
	var output cgen.Output
	return &output, json.Unmarshal(encoded, &output)
}

// Explain reports what the ownership pass decides for a program and its modules.
func Explain(options Options) (*ownership.Report, error) {
	bundle, err := discover(options, nil)
	if err != nil {
		return nil, err
	}
	return native.Explain(bundle.Program, nativeOptions(bundle, options))
}

// dumpNative returns a program and its modules as a stage of the native back end leaves them.
func dumpNative(stage string, options Options) (string, error) {
	bundle, err := discover(options, nil)
	if err != nil {
		return "", err
	}
	return native.Dump(bundle.Program, stage, nativeOptions(bundle, options))
}
