// Neap compiles Lua 5.4 to native executables, and runs it on a virtual machine.
//
// This package holds only flags, help and exit statuses: 0 for success, 1 for any
// failure, 130 after an interrupt, and under "run" whatever the script exits with.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/internal/console"
	"github.com/neap-lua/neap/internal/native"
)

const interruptedStatus = 130

// version is set by the linker in a release.
var version string

func main() {
	messages := console.New(os.Stderr)
	err := rootCommand(messages).Execute()
	var sourceError *frontend.Error
	switch {
	case err == nil:
		return
	case errors.Is(err, context.Canceled):
		messages.Printf("neap: interrupted\n")
		os.Exit(interruptedStatus)
	case errors.As(err, &sourceError):
		messages.Report(sourceError.Message)
	default:
		messages.Printf("%s %v\n", messages.Paint(console.Red, "neap:"), err)
	}
	os.Exit(1)
}

func rootCommand(messages *console.Console) *cobra.Command {
	root := &cobra.Command{
		Use:   "neap",
		Short: "Compile Lua 5.4 to native executables, or run it on a virtual machine",
		Example: `  neap run hello.lua        run a script at once
  neap build hello.lua      compile it to ./hello
  neap check tests/         compare both modes, and look for leaks
  neap explain hello.lua    show where each table and closure lives`,
		Version:                    toolVersion(),
		Args:                       noCommand,
		RunE:                       func(command *cobra.Command, _ []string) error { return command.Help() },
		SuggestionsMinimumDistance: 2,
		SilenceUsage:               true,
		SilenceErrors:              true,
	}
	root.SetVersionTemplate("neap {{.Version}} (Lua 5.4)\n")
	root.SetFlagErrorFunc(usageError)
	root.AddCommand(runCommand(), buildCommand(messages), checkCommand(messages), dumpCommand(), explainCommand())
	for _, command := range root.Commands() {
		// A command without this flag refuses it, which does no harm.
		_ = command.RegisterFlagCompletionFunc("disable", cobra.FixedCompletions(native.OptionalPasses(), cobra.ShellCompDirectiveNoFileComp))
	}
	return root
}

// noCommand refuses a first argument that names no command, and guesses what was meant.
func noCommand(root *cobra.Command, arguments []string) error {
	if len(arguments) == 0 {
		return nil
	}
	word, advice := arguments[0], "Run 'neap --help' for the commands"
	switch similar := root.SuggestionsFor(word); {
	case strings.HasSuffix(word, ".lua"):
		advice = fmt.Sprintf("Did you mean 'neap run %s' or 'neap build %[1]s'?", word)
	case root.Flags().Lookup(word) != nil:
		advice = fmt.Sprintf("Did you mean 'neap --%s'?", word)
	case len(similar) > 0:
		advice = "Did you mean this?\n\t" + strings.Join(similar, "\n\t")
	}
	return fmt.Errorf("unknown command %q\n%s", word, advice)
}

func toolVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

func usageError(command *cobra.Command, err error) error {
	return fmt.Errorf("%w\nUsage: %s\nRun '%s --help' for more", err, command.UseLine(), command.CommandPath())
}

// needs checks that a command has count arguments, and says what they should be.
func needs(count int, what string) cobra.PositionalArgs {
	return func(command *cobra.Command, arguments []string) error {
		if len(arguments) != count {
			return usageError(command, fmt.Errorf("%s needs %s", command.Name(), what))
		}
		return nil
	}
}

func completeLuaFiles(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"lua"}, cobra.ShellCompDirectiveFilterFileExt
}

// interruptible turns Ctrl-C into the end of a context, for work that has to clean up.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}
