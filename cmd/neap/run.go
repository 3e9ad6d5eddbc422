package main

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/neap-lua/neap/vm/standalone"
)

func runCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "run [options] [FILE.lua [ARGUMENT]...]",
		Short: "Run a script on the virtual machine, as the lua command does",
		Long: "Run a script on the virtual machine, as the lua command does.\n" +
			"With no script, read the standard input, or start a REPL on a terminal.\n\n" + standalone.Options,
		Example: `  neap run script.lua one two
  neap run -e 'print(_VERSION)'
  neap run -l lfs -i`,
		DisableFlagParsing:    true,
		DisableFlagsInUseLine: true,
		ValidArgsFunction:     completeLuaFiles,
	}
	command.RunE = func(_ *cobra.Command, arguments []string) error {
		if len(arguments) > 0 && (arguments[0] == "-h" || arguments[0] == "--help") {
			return command.Help()
		}
		os.Exit(standalone.Main(arguments))
		return nil
	}
	return command
}
