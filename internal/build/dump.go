package build

import (
	"github.com/neap-lua/neap/codegen/bytecode"
	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/internal/modules"
	"github.com/neap-lua/neap/lower"
)

// Dump returns the text form of a stage. Those before the native back end show
// one file; the others show it with its modules, since they decide for all at once.
func Dump(stage string, options Options) (string, error) {
	if stage != "ast" && stage != "ir" && stage != "bytecode" {
		return dumpNative(stage, options)
	}
	source, err := modules.ReadSource(options.Files[0])
	if err != nil {
		return "", err
	}
	tree, err := frontend.Parse("@"+options.Files[0], source)
	if err != nil {
		return "", err
	}
	switch stage {
	case "ast":
		return frontend.Dump(tree), nil
	case "ir":
		return lower.Lower(tree, lower.Options{}).String(), nil
	}
	return bytecode.Dump(tree)
}
