package main

import (
	"errors"
	"io"
	"runtime/debug"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/neap-lua/neap/internal/build"
	"github.com/neap-lua/neap/internal/console"
	"github.com/neap-lua/neap/internal/native"
)

// compilerGCPercent trades memory for about a quarter of the time of translation.
const compilerGCPercent = 300

// level is the flag -O, as whether the optional passes run.
type level bool

func (l *level) Type() string { return "LEVEL" }

func (l *level) String() string {
	if *l {
		return "2"
	}
	return "0"
}

func (l *level) Set(text string) error {
	number, err := strconv.Atoi(text)
	if err != nil || number < 0 || number > 3 {
		return errors.New("the level is 0 for the required passes only, or 1 to 3 for all")
	}
	*l = number > 0
	return nil
}

// addCompilerFlags adds the flags that decide what C a program becomes.
func addCompilerFlags(flags *pflag.FlagSet, options *build.Options) {
	options.Optimise = true
	flags.VarP((*level)(&options.Optimise), "optimise", "O", "-O0 runs only the required passes")
	flags.StringArrayVar(&options.Disabled, "disable", nil, "switch off one `PASS` of the optimiser (repeatable)")
	flags.StringArrayVar(&options.Include, "include", nil, "also bundle the modules that match `GLOB`, such as 'pl.*' (repeatable)")
	flags.BoolVar(&options.NoEval, "no-eval", false, "leave out the evaluator behind load, dofile and modules found at run time")
}

// addExecutableFlags adds the flags that decide how that C becomes an executable.
func addExecutableFlags(flags *pflag.FlagSet, options *build.Options) {
	flags.BoolVar(&options.Checked, "checked", false, "give each object its own malloc block, and assert at exit that none lives")
	flags.StringArrayVar(&options.Link, "link", nil, "link in the C modules of a .c, .o or .a `FILE` (repeatable)")
	flags.BoolVar(&options.Static, "static", false, "use no shared libraries")
}

func buildCommand(messages *console.Console) *cobra.Command {
	var options build.Options
	command := &cobra.Command{
		Use:   "build [flags] FILE.lua",
		Short: "Compile a Lua program and its modules to one executable",
		Long: `Compile a Lua program and its modules to one executable.

Modules are found through LUA_PATH. The C compiler is $CC or cc, with $CFLAGS and $LDFLAGS.`,
		Example: `  neap build hello.lua && ./hello
  neap build -o tool --include 'pl.*' main.lua
  neap build --static --link lfs.c main.lua
  neap build --lib -o libgame.a game.lua
  CC=aarch64-linux-gnu-gcc neap build main.lua`,
		Args: func(command *cobra.Command, files []string) error {
			if options.Library && len(files) > 0 {
				return nil
			}
			return needs(1, "one Lua file")(command, files)
		},
		ValidArgsFunction: completeLuaFiles,
		RunE: func(command *cobra.Command, files []string) error {
			options.Files = files
			debug.SetGCPercent(compilerGCPercent)
			job, err := build.Prepare(command.Context(), options, messages)
			if err != nil {
				return err
			}
			ctx, stop := interruptible(command.Context())
			defer stop()
			return job.Run(ctx)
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
