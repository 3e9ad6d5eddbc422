// Package lualib holds the part of the standard library that is written in Lua.
//
// Code that is not hot is written once, here, and compiled like any other
// module. Its functions show as [C] in errors and tracebacks. No chunk reads a
// global: each takes what it needs as arguments, which its first comment lists.
package lualib

import (
	"embed"
	"io/fs"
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
}

// Package returns the module behind package, require, loadfile and dofile.
// Both back ends run it when they open the standard library.
func Package() Module {
	return read("package.lua")
}

// Evaluator returns the modules that compile Lua source inside a native program.
func Evaluator() []Module {
	paths, err := fs.Glob(files, "eval/*.lua")
	if err != nil {
		panic(err) // the pattern is well formed
	}
	modules := make([]Module, len(paths))
	for i, path := range paths {
		modules[i] = read(path)
	}
	return modules
}

func read(path string) Module {
	source, err := files.ReadFile(path)
	if err != nil {
		panic(err) // the file is embedded
	}
	name := strings.ReplaceAll(strings.TrimSuffix(path, ".lua"), "/", ".")
	return Module{Name: Prefix + name, Source: string(source)}
}
