// Package vm embeds Lua 5.4 in Go programs. It is pure Go.
//
// A [State] is one Lua world: its globals, its heap and its limits. One goroutine
// may use it at a time. A [Chunk] is compiled source, which any number of states
// may run in parallel.
//
// Go values are converted on their way in (see [State.ValueOf]). Lua values come
// out as a [Value], which can be inspected or decoded (see [Value.Decode]).
//
// A state reaches nothing outside itself but what its [Config] grants and the
// functions that the host gives it. Every method that runs Lua code takes a
// context. When that ends, or a limit is passed, the call stops, even in the middle
// of a library function; pcall cannot catch this, and no more Lua code runs.
package vm

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/neap-lua/neap/vm/internal/machine"
	"github.com/neap-lua/neap/vm/internal/stdlib"
)

// Library names a part of the standard library.
type Library string

// The standard library.
const (
	LibBase      Library = "_G"
	LibPackage   Library = "package" // with require, loadfile and dofile
	LibCoroutine Library = "coroutine"
	LibTable     Library = "table"
	LibIO        Library = "io"
	LibOS        Library = "os"
	LibString    Library = "string"
	LibMath      Library = "math"
	LibUTF8      Library = "utf8"
	LibDebug     Library = "debug" // lets a script into every closure and metatable of its state
)

// Config describes a state. The zero value gives one without limits that can reach nothing.
type Config struct {
	// Libraries lists what to open. If it is nil, that is everything but LibDebug.
	Libraries []Library

	// MaxMemory bounds the bytes that live Lua values and stacks take. Zero means no limit.
	MaxMemory int64
	// MaxInstructions bounds the work of each call into the state, that of
	// library functions included. Zero means no limit.
	MaxInstructions int64

	// The standard streams. A nil input is empty, and a nil output is discarded.
	Stdin          io.Reader
	Stdout, Stderr io.Writer

	Files       bool // lets scripts use every file that the process can, and require modules from them
	Processes   bool // lets scripts run commands, with os.execute and io.popen
	Environment bool // lets scripts read environment variables
}

// State is an instance of Lua. It is not safe for concurrent use.
type State struct {
	machine         *machine.State
	host            *stdlib.Host
	maxInstructions int64
	types           map[reflect.Type]*userType
	spare           []Value // for the arguments of the next Func
	closed          bool

	// The call in progress.
	ctx     context.Context // nil between calls
	stopped error           // why it has to end, which a Go function must not hide
	raised  goError
}

// New returns a state. It fails if a library is unknown, or if the libraries do not fit in MaxMemory.
func New(config Config) (*State, error) {
	s := &State{
		machine:         machine.NewState(),
		host:            stdlib.NewHost(config.Stdin, config.Stdout, config.Stderr),
		maxInstructions: config.MaxInstructions,
	}
	if config.MaxMemory < 0 || config.MaxInstructions < 0 {
		return nil, errNegativeLimit
	}
	s.host.Files, s.host.Processes, s.host.Environment = config.Files, config.Processes, config.Environment
	s.host.Context = func() context.Context { return s.ctx }
	s.machine.Stdout, s.machine.Stderr = s.host.Stdout, s.host.Stderr
	s.machine.SetMemoryLimit(config.MaxMemory, false)

	available := s.host.Libraries()
	for _, name := range config.Libraries {
		if !slices.ContainsFunc(available, func(library stdlib.Library) bool { return library.Name == string(name) }) {
			return nil, fmt.Errorf("vm: unknown library %q", name)
		}
	}
	err := s.protect(func(t *machine.Thread) {
		for _, library := range available {
			if name := Library(library.Name); slices.Contains(config.Libraries, name) || (config.Libraries == nil && name != LibDebug) {
				library.Install(t)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Close runs the pending finalizers, within the limits, and closes the files that
// scripts left open. A state that needs neither can just be dropped.
func (s *State) Close(ctx context.Context) error {
	if s.closed {
		return nil
	} else if s.ctx != nil {
		return errCloseInCall
	}
	defer s.host.Close()
	defer func() { s.closed = true }()
	defer s.leave(s.enter(ctx))
	return s.report(s.machine.Close())
}

// MemoryInUse returns the bytes that count against MaxMemory, garbage that is not yet collected included.
func (s *State) MemoryInUse() int64 { return s.machine.MemoryInUse() }

// Global returns a global variable, without metamethods.
func (s *State) Global(name string) (value Value) {
	_ = s.protect(func(t *machine.Thread) { value = s.wrap(t.Globals().GetField(name)) }) // a closed state has only nil
	return value
}

// SetGlobal converts a Go value as [State.ValueOf] does, and stores it in a global variable, without metamethods.
func (s *State) SetGlobal(name string, value any) error {
	return s.protect(func(t *machine.Thread) { t.Globals().SetField(name, s.encode(t, value)) })
}

// Preload makes a module available to require. A [*Chunk] runs when it is first
// required. Anything else is converted as [State.ValueOf] does, and is the module.
func (s *State) Preload(name string, module any) error {
	return s.protect(func(t *machine.Thread) {
		loader := s.encode(t, module)
		if _, isChunk := module.(*Chunk); !isChunk {
			value := loader
			loader = stdlib.NewClosure(t, func(t *machine.Thread) int { return t.Return(value) }, 0, value)
		}
		stdlib.RegistryTable(t, stdlib.PreloadKey).SetField(name, loader)
	})
}

// pinnedKey names the table in the registry that holds what the host keeps.
const pinnedKey = "_PINNED"

// Pin keeps a value reachable for Lua's collector until release is called. An
// unpinned Value stays valid too, but once scripts have dropped it, its finalizer
// may run, weak tables may lose it, and it no longer counts against MaxMemory.
func (s *State) Pin(value Value) (release func(), err error) {
	var key machine.Value
	store := func(t *machine.Thread, value machine.Value) { stdlib.RegistryTable(t, pinnedKey).Set(key, value) }
	err = s.protect(func(t *machine.Thread) {
		key = t.NewUserdata(nil, 0).Value()
		store(t, s.encode(t, value))
	})
	if err != nil {
		return nil, err
	}
	return func() {
		_ = s.protect(func(t *machine.Thread) { store(t, machine.Value{}) }) // a closed state holds nothing
	}, nil
}
