package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/neap-lua/neap/internal/build"
	"github.com/neap-lua/neap/internal/check"
	"github.com/neap-lua/neap/internal/console"
)

func checkCommand(messages *console.Console) *cobra.Command {
	var suite check.Suite
	var buildOptions build.Options
	buildFlags := pflag.NewFlagSet("build", pflag.ContinueOnError)
	addCompilerFlags(buildFlags, &buildOptions)
	addExecutableFlags(buildFlags, &buildOptions)

	command := &cobra.Command{
		Use:   "check [flags] PATH... [-- ARGUMENT...]",
		Short: "Run programs on the VM, natively and under valgrind, and compare the results",
		Long: `Run programs on the VM, natively and under valgrind, and compare the results.

Each PATH is a Lua file, or a folder that is searched for them. Every mode runs a program from its
own folder, with the same arguments and standard input. The modes must agree on output, error text
and exit status, and with NAME.out if that lies beside NAME.lua. The checked build must not leak.
A program that fails alike in every mode passes, unless --must-succeed is given.`,
		Example: `  neap check tests/
  LUA_PATH="$PWD/src/?.lua;;" neap check --must-succeed --against lua5.4 --junit report.xml tests/
  neap check wordcount.lua -- --lines < book.txt`,
		SuggestFor:        []string{"test"},
		ValidArgsFunction: completeLuaFiles,
		RunE: func(command *cobra.Command, arguments []string) (err error) {
			suite.Paths = arguments
			if dash := command.ArgsLenAtDash(); dash >= 0 {
				suite.Paths, suite.Arguments = arguments[:dash], arguments[dash:]
			}
			if len(suite.Paths) == 0 {
				return usageError(command, errors.New("check needs a Lua file or a folder"))
			}
			if suite.Jobs < 1 || suite.Timeout <= 0 {
				return usageError(command, errors.New("--jobs and --timeout must be above zero"))
			}
			// Each build runs in its program's folder.
			for i, path := range buildOptions.Link {
				if buildOptions.Link[i], err = filepath.Abs(path); err != nil {
					return err
				}
			}
			suite.BuildFlags = changedFlags(buildFlags)
			if suite.Neap, err = os.Executable(); err != nil {
				return err
			}
			if !term.IsTerminal(int(os.Stdin.Fd())) {
				suite.Input = check.NewInput(os.Stdin)
			}
			ctx, stop := interruptible(command.Context())
			defer stop()
			return suite.Run(ctx, console.New(command.OutOrStdout()), messages)
		},
	}
	flags := command.Flags()
	flags.AddFlagSet(buildFlags)
	flags.StringArrayVar(&suite.Against, "against", nil, "also compare with an `INTERPRETER`, such as lua5.4 (repeatable)")
	flags.DurationVar(&suite.Timeout, "timeout", time.Minute, "stop a run after this `TIME`; builds and valgrind get ten times as long")
	flags.IntVarP(&suite.Jobs, "jobs", "j", runtime.GOMAXPROCS(0), "check `N` programs at once")
	flags.BoolVar(&suite.MustSucceed, "must-succeed", false, "fail a program whose exit status is not 0, as after a failed assert")
	flags.BoolVar(&suite.SkipValgrind, "skip-valgrind", false, "run the checked build without valgrind")
	flags.BoolVar(&suite.SkipVM, "skip-vm", false, "leave out the VM, for programs that need C modules")
	flags.StringVar(&suite.JUnit, "junit", "", "write the results as JUnit XML to `FILE`")
	flags.BoolVar(&suite.JSON, "json", false, "print the results as JSON")
	return command
}

// changedFlags spells out the flags that were given, for another process.
func changedFlags(flags *pflag.FlagSet) []string {
	var words []string
	flags.VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed {
			return
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			words = append(words, fmt.Sprintf("--%s=%s", flag.Name, value))
		}
	})
	return words
}
