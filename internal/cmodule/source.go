package cmodule

import (
	"fmt"
	"runtime"
	"strings"

	"modernc.org/cc/v4"
)

// compilerTypes declares what compilers build in, as far as parsing needs it.
const compilerTypes = `
typedef void *__builtin_va_list;
int __predefined_declarator;
#define __builtin_va_arg(list, type) 0
#define __builtin_offsetof(type, member) 0
#define __builtin_types_compatible_p(a, b) 0
#define __extension__
`

func sourceDefinitions(preprocessed string) ([]string, error) {
	abi, err := cc.NewABI(runtime.GOOS, runtime.GOARCH)
	if err != nil {
		return nil, err
	}
	tree, err := cc.Parse(&cc.Config{ABI: abi}, []cc.Source{
		{Name: "<built-in>", Value: compilerTypes}, {Name: "preprocessed", Value: preprocessed},
	})
	if err != nil {
		first, _, _ := strings.Cut(err.Error(), "\n")
		return nil, fmt.Errorf("cannot parse it as C (%s); if your compiler accepts it, link its .o file instead", first)
	}
	var names []string
	for unit := tree.TranslationUnit; unit != nil; unit = unit.TranslationUnit {
		if function := unit.ExternalDeclaration.FunctionDefinition; function != nil && !isStatic(function) {
			names = append(names, function.Declarator.Name())
		}
	}
	return names, nil
}

func isStatic(function *cc.FunctionDefinition) bool {
	for list := function.DeclarationSpecifiers; list != nil; list = list.DeclarationSpecifiers {
		if storage := list.StorageClassSpecifier; storage != nil && storage.Case == cc.StorageClassSpecifierStatic {
			return true
		}
	}
	return false
}
