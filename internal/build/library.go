package build

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/neap-lua/neap/codegen/cgen"
	"github.com/neap-lua/neap/internal/cache"
	"github.com/neap-lua/neap/internal/native"
	"github.com/neap-lua/neap/internal/toolchain"
	"github.com/neap-lua/neap/lower"
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lualib"
)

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
