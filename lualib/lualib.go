// Package lualib holds the part of the standard library that is written in Lua.
//
// Code that is not hot is written once, here, and compiled like any other
// module. Its functions show as [C] in errors and tracebacks. No chunk depends on a
// global: each takes what it needs as arguments, which its first comment lists,
// or names standard functions that the native compiler binds for it.
package lualib

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed *.lua eval/*.lua
var files embed.FS

// Prefix starts the name of every module in this package.
const Prefix = "neap:"

// Module is one chunk of library code.
type Module struct {
	Name   string // such as "neap:package"
	Source string
	// SkippedPasses are the native compiler's passes whose gain here is not worth their size,
	// which every program would pay. The others always run.
	SkippedPasses []string
}

// Package returns the module behind package, require, loadfile and dofile.
// Both back ends run it when they open the standard library.
func Package() Module {
	return Module{Name: Prefix + "package", Source: read("package"), SkippedPasses: []string{"inline", "speculate"}}
}

// Evaluator returns the module that compiles Lua source inside a native program.
// Its files are joined as functions of one chunk, so that the optimiser sees the calls between them.
func Evaluator() Module {
	var source strings.Builder
	for _, part := range []string{"lexer", "scope", "parser", "code", "expressions", "statements"} {
		fmt.Fprintf(&source, "local function make_%s(...)\n%s\nend\n", part, read("eval/"+part))
	}
	return Module{Name: Prefix + "eval", Source: source.String() + read("eval/compiler"), SkippedPasses: []string{"inline"}}
}

func read(name string) string {
	source, err := files.ReadFile(name + ".lua")
	if err != nil {
		panic(err) // the file is embedded
	}
	return string(source)
}
