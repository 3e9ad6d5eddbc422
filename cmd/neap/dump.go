package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/neap-lua/neap/internal/build"
	"github.com/neap-lua/neap/internal/native"
)

func dumpCommand() *cobra.Command {
	var options build.Options
	command := &cobra.Command{
		Use:   "dump [flags] STAGE FILE.lua",
		Short: "Print a program as one stage of the compiler leaves it",
		Long: `Print a program as one stage of the compiler leaves it.

STAGE is ast, ir, bytecode, owned, c, or the name of a pass.`,
		Example: `  neap dump ir hello.lua
  neap dump -O0 c hello.lua`,
		Args: needs(2, "a stage and a Lua file"),
		ValidArgsFunction: func(command *cobra.Command, given []string, word string) ([]string, cobra.ShellCompDirective) {
			if len(given) == 0 {
				return append([]string{"ast", "ir", "bytecode", "owned", "c"}, native.OptionalPasses()...), cobra.ShellCompDirectiveNoFileComp
			}
			return completeLuaFiles(command, given, word)
		},
		RunE: func(command *cobra.Command, arguments []string) error {
			options.Files = arguments[1:]
			text, err := build.Dump(arguments[0], options)
			if err == nil {
				_, err = io.WriteString(command.OutOrStdout(), text)
			}
			return err
		},
	}
	addCompilerFlags(command.Flags(), &options)
	return command
}
