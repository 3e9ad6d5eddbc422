package stdlib

import (
	"errors"
	"fmt"
	"math"
	"os"
	"sync"

	"github.com/neap-lua/neap/lualib"
	"github.com/neap-lua/neap/vm/internal/machine"
	"github.com/neap-lua/neap/vm/internal/stream"
)

// PreloadKey names package.preload in the registry.
const PreloadKey = "_PRELOAD"

// RegistryTable returns the table under a key of the registry, which it creates at first.
func RegistryTable(t *machine.Thread, key string) *machine.Table {
	if !t.Registry().GetField(key).IsTable() {
		t.Registry().SetField(key, t.NewTable(0, 0).Value())
	}
	return t.Registry().GetField(key).Table()
}

// packageProgram is compiled once for all states.
var packageProgram = sync.OnceValues(func() (*machine.Program, error) {
	module := lualib.Package()
	return machine.CompileLibrary(module.Name, module.Source)
})

// OpenPackage returns the package library, and sets the globals require, loadfile
// and dofile. They are Lua code shared with native programs; this is their host.
func (h *Host) OpenPackage(t *machine.Thread) *machine.Table {
	search := newSearcher()
	host := newLibrary(t, []machine.Native{
		{Name: "error", Call: baseError},
		{Name: "setmetatable", Call: baseSetmetatable},
		{Name: "select", Call: baseSelect, Quick: quickSelect},
		newTypeNames().native(),
		{Name: "load", Call: baseLoad},
		{Name: "find", Call: search.find},
		{Name: "sub", Call: stringSub, Quick: quickSub},
		{Name: "type_name", Call: typeName},
		{Name: "read_file", Call: h.readFile},
		{Name: "is_readable", Call: h.isReadable},
		{Name: "bundled", Call: func(*machine.Thread) int { return 0 }},
		{Name: "built_in", Call: h.builtIn},
		{Name: "loadlib", Call: loadlib},
		{Name: "getenv", Call: h.luaVariable},
	})
	host.SetField("loaded", t.Loaded().Value())
	host.SetField("preload", RegistryTable(t, PreloadKey).Value())
	host.SetField("path", machine.Text(lualib.DefaultPath))
	host.SetField("cpath", machine.Text(lualib.DefaultCPath()))
	host.SetField("separator", machine.Text(string(os.PathSeparator)))

	program, err := packageProgram()
	raise(t, err)
	t.Push(t.Instantiate(program, t.Globals().Value()))
	t.Push(host.Value())
	t.Call(1, 4)
	dofile, loadfile, require := t.Pop(), t.Pop(), t.Pop()
	t.Globals().SetField("dofile", dofile)
	t.Globals().SetField("loadfile", loadfile)
	t.Globals().SetField("require", require)
	return t.Pop().Table()
}

func typeName(t *machine.Thread) int {
	if name := t.Metafield(t.Arg(1), "__name"); name.IsString() {
		return result(t, name)
	}
	return result(t, machine.Text(t.Arg(1).TypeName()))
}

func (h *Host) luaVariable(t *machine.Thread) int {
	if h.IgnoreLuaVariables {
		return 0
	}
	return h.getenv(t)
}

// ReadFile returns the content of a file as a string, or an error in the words of loadfile.
func (h *Host) ReadFile(t *machine.Thread, name string) (machine.Value, error) {
	handle, err := h.openFile(name, os.O_RDONLY)
	if err != nil {
		return machine.Value{}, fmt.Errorf("cannot open %s: %s", name, Describe(err))
	}
	defer handle.Close() //nolint:errcheck // nothing was written
	return readSource(t, stream.New(handle, nil, stream.Full), name)
}

// ReadStdin is ReadFile for the rest of the standard input.
func (h *Host) ReadStdin(t *machine.Thread) (machine.Value, error) {
	return readSource(t, h.Stdin, "stdin")
}

func readSource(t *machine.Thread, from *stream.Stream, name string) (machine.Value, error) {
	r := reading{t: t, from: from}
	content := r.upTo(math.MaxUint64)
	if r.err != nil {
		return machine.Value{}, errors.New("cannot read " + name + ": " + Describe(r.err))
	}
	return content, nil
}

func (h *Host) readFile(t *machine.Thread) int {
	var content machine.Value
	var err error
	if t.Arg(1).IsNil() {
		content, err = h.ReadStdin(t)
	} else {
		content, err = h.ReadFile(t, checkName(t, 1))
	}
	if err != nil {
		return refuse(t, err.Error())
	}
	return result(t, content)
}

func (h *Host) isReadable(t *machine.Thread) int {
	handle, err := h.openFile(checkName(t, 1), os.O_RDONLY)
	return result(t, machine.Bool(err == nil && handle.Close() == nil))
}

func (h *Host) builtIn(t *machine.Thread) int {
	if checkName(t, 1) != "lfs" || !h.Files {
		return 0
	}
	opener := &machine.Native{Call: openLFS}
	return t.Return(opener.Value(), machine.Text(":built-in:"))
}

func loadlib(t *machine.Thread) int {
	const problem = "the VM cannot load C modules; compile the program with 'neap build' to use this one"
	return t.Return(machine.Value{}, machine.Text(problem), machine.Text("absent"))
}
