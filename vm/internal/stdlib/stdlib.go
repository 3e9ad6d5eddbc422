// Package stdlib is the VM's standard library, and its built-in lfs module.
//
// Every function gives the results and the error text of its twin in the C
// runtime. Three rules keep a host in control of the programs that it runs:
//
//   - Work that grows with the input is reported with Thread.Work.
//   - Memory is asked for before it is taken; text is gathered in a builder.
//   - Files, processes and the environment are reached only through a Host.
//
// A function's quick form handles the usual argument types without a frame, and
// declines everything else, so the errors are raised in one place.
package stdlib

import (
	"strings"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// How much bulk copying counts as one instruction.
const (
	bytesPerStep  = 32
	valuesPerStep = 4
	// A quick form reports no work, so it declines longer texts than this.
	longestUncounted = 8 * bytesPerStep
)

const whiteSpace = " \t\n\v\f\r"

// Library is one part of the standard library.
type Library struct {
	Name string // of its global variable
	Open func(*machine.Thread) *machine.Table
}

// Libraries lists the standard library.
func (h *Host) Libraries() []Library {
	return []Library{
		{"_G", OpenBase}, {"package", h.OpenPackage}, {"coroutine", OpenCoroutine}, {"table", OpenTable}, {"io", h.OpenIO},
		{"os", h.OpenOS}, {"string", OpenString}, {"math", OpenMath}, {"utf8", OpenUTF8}, {"debug", h.OpenDebug},
	}
}

// Install opens the library, as a global variable and a loaded module.
func (l Library) Install(t *machine.Thread) {
	table := l.Open(t).Value()
	t.Loaded().SetField(l.Name, table)
	t.Globals().SetField(l.Name, table)
}

func newLibrary(t *machine.Thread, functions []machine.Native) *machine.Table {
	library := t.NewTable(0, len(functions))
	t.Register(library, functions)
	return library
}

// result returns one value from a library function.
func result(t *machine.Thread, value machine.Value) int {
	t.Push(value)
	return 1
}

func integer(i int) machine.Value { return machine.Int(int64(i)) }

// copyOf returns a text of any length as a new string.
func copyOf(t *machine.Thread, text string) machine.Value {
	t.Work(len(text) / bytesPerStep)
	return t.String(text)
}

// beforeZero returns as much of a text as C would see.
func beforeZero(text string) string {
	text, _, _ = strings.Cut(text, "\x00")
	return text
}

// checkName returns an argument that goes to the system, where it ends at a zero byte.
func checkName(t *machine.Thread, position int) string {
	name := t.CheckString(position)
	t.Work(len(name) / bytesPerStep)
	return beforeZero(name)
}

// raise turns an error into a Lua error at the caller's position.
func raise(t *machine.Thread, err error) {
	if err != nil {
		t.Errorf("%s", err.Error())
	}
}

func checkArg(t *machine.Thread, valid bool, position int, problem string) {
	if !valid {
		t.ArgError(position, problem)
	}
}

// needRoom raises unless count more values fit on the stack.
func needRoom(t *machine.Thread, count int, problem string) {
	if !t.HasRoom(count) {
		t.Errorf("stack overflow (%s)", problem)
	}
	t.Work(count / valuesPerStep)
}
