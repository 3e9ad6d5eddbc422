package main

import (
	"bufio"
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/neap-lua/neap/internal/build"
	"github.com/neap-lua/neap/internal/explain"
)

func explainCommand() *cobra.Command {
	var options build.Options
	var asJSON, asHTML bool
	command := &cobra.Command{
		Use:   "explain [flags] FILE.lua",
		Short: "Show where each table and closure lives, why, and where it is freed",
		Example: `  neap explain counter.lua
  neap explain --html counter.lua > counter.html`,
		Args:              needs(1, "one Lua file"),
		ValidArgsFunction: completeLuaFiles,
		RunE: func(command *cobra.Command, files []string) error {
			options.Files = files
			explanation, err := build.Explain(options)
			switch {
			case err != nil:
				return err
			case asJSON:
				return json.NewEncoder(command.OutOrStdout()).Encode(explanation.Report)
			case asHTML:
				return explain.WritePage(command.OutOrStdout(), explanation.Report, explanation.C())
			}
			output := bufio.NewWriter(command.OutOrStdout())
			explanation.Report.WriteText(output)
			return output.Flush()
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the report as JSON")
	command.Flags().BoolVar(&asHTML, "html", false, "print the report as one self-contained web page")
	command.MarkFlagsMutuallyExclusive("json", "html")
	addCompilerFlags(command.Flags(), &options)
	return command
}
