package check

import "slices"

// Mode is one way to run a program.
type Mode struct {
	Name string
	// Interpreter is a command that takes a Lua file. Without one, the program is built.
	Interpreter []string
	BuildFlags  []string
	Environment []string // further variables, for the build and the run
	Emulator    []string // a command that runs the executable
	Valgrind    bool
}

// VM returns the mode that runs a program on the virtual machine.
func VM(neap string) Mode { return Mode{Name: "vm", Interpreter: []string{neap, "run"}} }

// Native returns the mode that builds a program as a user would.
func Native(flags ...string) Mode { return Mode{Name: "native", BuildFlags: flags} }

// Checked returns the mode that runs a checked build under valgrind.
func Checked(flags ...string) Mode {
	return Mode{Name: "checked", BuildFlags: slices.Concat(flags, []string{"--checked"}), Valgrind: true}
}
