package main

import (
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/neap-lua/neap/internal/build"
	"github.com/neap-lua/neap/internal/console"
)

// compilerGCPercent trades memory for about a quarter of the time of translation.
const compilerGCPercent = 300

func buildCommand(messages *console.Console) *cobra.Command {
	var options build.Options
	command := &cobra.Command{
		Use:   "build [flags] FILE.lua",
		Short: "Compile a Lua program and its modules to one executable",
		Long: `Compile a Lua program and its modules to one executable.

Modules are found through LUA_PATH. The C compiler is $CC or cc, with $CFLAGS and $LDFLAGS.`,
		Example: `  neap build hello.lua && ./hello
  neap build -o tool --include 'pl.*' main.lua
  LDFLAGS=-lz neap build --static --link zip.c main.lua
  neap build --lib -o libgame.a game.lua
  CC=aarch64-linux-gnu-gcc neap build main.lua`,
		Args: func(command *cobra.Command, files []string) error {
			if options.Library && len(files) > 0 {
				return nil
			}
			return needs(1, "one Lua file; it finds modules by their require, and takes C files after --link")(command, files)
		},
		SuggestFor:        []string{"compile"},
		ValidArgsFunction: completeLuaFiles,
		RunE: func(command *cobra.Command, files []string) error {
			options.Files = files
			debug.SetGCPercent(compilerGCPercent)
			ctx, stop := interruptible(command.Context())
			defer stop()
			job, err := build.Prepare(ctx, options)
			if err != nil {
				return err
			}
			for _, note := range job.Notes {
				messages.Report(note)
			}
			defer messages.ClearProgress()
			return job.Run(ctx, messages)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&options.Output, "output", "o", "", "write the result to `OUT` (default: FILE's name without .lua)")
	flags.BoolVar(&options.EmitC, "emit-c", false, "write a folder of C sources with a Makefile instead")
	flags.BoolVar(&options.Library, "lib", false, "write an archive and a header for a C host; each FILE is a module")
	addCompilerFlags(flags, &options)
	addExecutableFlags(flags, &options)
	command.MarkFlagsMutuallyExclusive("lib", "static")
	return command
}
