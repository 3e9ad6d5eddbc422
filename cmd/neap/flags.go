package main

import (
	"errors"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/neap-lua/neap/internal/build"
)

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
