// Package standalone is `neap run`: the VM as a stand-in for the `lua` command.
//
// A session owns the process. It grants its state everything, uses the process's
// standard streams and takes over Ctrl-C. Hosts that embed Lua want package vm.
package standalone

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/neap-lua/neap/vm/internal/machine"
	"github.com/neap-lua/neap/vm/internal/stdlib"
	"github.com/neap-lua/neap/vm/internal/stream"
)

const (
	messagePrefix = "neap: "
	banner        = "Lua 5.4 on Neap's VM\n"
)

// session is one run of the command.
type session struct {
	options
	args       []string
	t          *machine.Thread
	host       *stdlib.Host
	interrupts *interrupts
	prefix     string // of error messages
}

// Main runs the command with the arguments that follow "run", and returns its exit status.
func Main(args []string) int {
	parsed, err := parseOptions(args)
	if err != nil {
		fmt.Fprint(os.Stderr, messagePrefix, err, "\nUsage: neap run [options] [FILE.lua [ARGUMENT]...]\n", Options, "\n")
		return 1
	}
	state := machine.NewState()
	s := &session{options: parsed, args: args, interrupts: watchInterrupts(state), prefix: messagePrefix}
	s.connect(state)
	defer s.host.Flush()

	status := 1
	failure := state.Protect(func(t *machine.Thread) {
		if s.t = t; s.run() {
			status = 0
		}
	})
	if exit, ok := exitRequest(failure); ok {
		if status = exit.Code; !exit.Close {
			return status
		}
	} else if failure != nil {
		s.report(failure.Error())
	}
	if exit, ok := exitRequest(state.Close()); ok {
		status = exit.Code
	}
	return status
}

func exitRequest(failure *machine.Error) (*stdlib.ExitError, bool) {
	if failure == nil {
		return nil, false
	}
	return errors.AsType[*stdlib.ExitError](failure.Cause)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// connect gives the state the process's streams, buffered as C buffers them, and all that it may grant.
func (s *session) connect(state *machine.State) {
	var stdin io.Reader = os.Stdin
	if isTerminal(os.Stdin) {
		stdin = terminalInput{s.interrupts}
	}
	s.host = stdlib.NewHost(stdin, os.Stdout, os.Stderr)
	s.host.Files, s.host.Processes, s.host.Environment = true, true, true
	s.host.IgnoreLuaVariables = s.ignoreEnvironment
	buffering := stream.Full
	if isTerminal(os.Stdout) {
		buffering = stream.Line
	}
	_ = s.host.Stdout.SetBuffering(buffering) // there is nothing to flush yet
	state.Stdout, state.Stderr = flushing{s.host.Stdout}, flushing{s.host.Stderr}
	limitMemory(state)
	paceCollector(state)
}

// flushing passes on each line of print at once, as PUC Lua does.
type flushing struct{ to *stream.Stream }

func (f flushing) Write(text []byte) (int, error) {
	count, err := f.to.Write(text)
	return count, errors.Join(err, f.to.FlushOutput())
}

// say writes text at once. As in C, the command has nowhere to report that it could not.
func say(to *stream.Stream, text string) { _, _ = io.WriteString(flushing{to}, text) }

func (s *session) report(message string) { say(s.host.Stderr, s.prefix+message+"\n") }

// run does what the options ask, and reports whether all went well.
func (s *session) run() bool {
	if s.version {
		say(s.host.Stdout, banner)
	}
	for _, library := range s.host.Libraries() {
		library.Install(s.t)
	}
	s.setArg()
	if !s.ignoreEnvironment && !s.runInit() {
		return false
	}
	for _, action := range s.actions {
		if !s.perform(action) {
			return false
		}
	}
	hasScript := s.script < len(s.args)
	if hasScript && !s.runScript() {
		return false
	}
	switch {
	case s.interactive:
		s.converse()
	case hasScript || s.hasStatement || s.version:
	case isTerminal(os.Stdin):
		say(s.host.Stdout, banner)
		s.converse()
	default:
		return s.runChunk(s.loadStdin())
	}
	return true
}

// setArg numbers the whole command line so that the script is at 0, or "run" if there is no script.
func (s *session) setArg() {
	words, zero := slices.Concat([]string{os.Args[0], "run"}, s.args), 1
	if s.script < len(s.args) {
		zero = s.script + 2
	}
	table := s.t.NewTable(len(words)-zero-1, zero+1)
	for i, word := range words {
		table.SetInt(int64(i-zero), s.t.String(word))
	}
	s.t.Globals().SetField("arg", table.Value())
}

func (s *session) global(name string) machine.Value {
	return s.t.Index(s.t.Globals().Value(), machine.Text(name))
}

func (s *session) runInit() bool {
	for _, variable := range []string{"LUA_INIT_5_4", "LUA_INIT"} {
		if text, found := os.LookupEnv(variable); found {
			if name, isFile := strings.CutPrefix(text, "@"); isFile {
				return s.runChunk(s.loadFile(name))
			}
			return s.runChunk(s.load("="+variable, []byte(text)))
		}
	}
	return true
}

func (s *session) perform(a action) bool {
	switch a.letter {
	case 'e':
		return s.runChunk(s.load("=(command line)", []byte(a.text)))
	case 'l':
		global, module, named := strings.Cut(a.text, "=")
		if !named {
			module = a.text
			global, _, _ = strings.Cut(module, "-")
		}
		if !s.call(s.global("require"), 1, s.t.String(module)) {
			return false
		}
		s.t.SetIndex(s.t.Globals().Value(), s.t.String(global), s.t.Pop())
	default:
		s.t.State().Warnings = true
	}
	return true
}

// runScript passes the script what is in `arg` now, since an option may have changed it.
func (s *session) runScript() bool {
	load := func() (machine.Value, error) { return s.loadFile(s.args[s.script]) }
	if s.scriptIsStdin {
		load = s.loadStdin
	}
	chunk, err := load()
	arg := s.global("arg")
	if err == nil && !arg.IsTable() {
		err = errors.New("'arg' is not a table")
	}
	if err != nil {
		return s.runChunk(chunk, err)
	}
	return s.call(chunk, 0, slices.Clone(arg.Table().List())...)
}
