package stdlib

import (
	"io"
	"os"
	"strings"

	"github.com/neap-lua/neap/vm/internal/machine"
	"github.com/neap-lua/neap/vm/internal/stream"
)

// openFlags translates a mode of fopen.
func openFlags(mode string) (flags int, valid bool) {
	mode, update := strings.CutSuffix(strings.TrimRight(mode, "b"), "+")
	switch mode {
	case "r":
		flags = os.O_RDONLY
	case "w":
		flags = os.O_WRONLY | os.O_CREATE | os.O_TRUNC
	case "a":
		flags = os.O_WRONLY | os.O_CREATE | os.O_APPEND
	default:
		return 0, false
	}
	if update {
		flags = flags&^os.O_WRONLY | os.O_RDWR
	}
	return flags, true
}

func newFile(handle *os.File, flags int) *file {
	switch {
	case flags&os.O_RDWR != 0:
		return &file{handle: handle, stream: stream.New(handle, handle, stream.Full)}
	case flags&os.O_WRONLY != 0:
		return &file{handle: handle, stream: stream.New(nil, handle, stream.Full)}
	}
	return &file{handle: handle, stream: stream.New(handle, nil, stream.Full)}
}

func (l *ioLibrary) openHandle(t *machine.Thread, name, mode string) (machine.Value, error) {
	flags, valid := openFlags(mode)
	checkArg(t, valid, 2, "invalid mode")
	handle, err := l.openFile(name, flags)
	if err != nil {
		return machine.Value{}, err
	}
	if flags&(os.O_APPEND|os.O_RDWR) == os.O_APPEND {
		_, _ = handle.Seek(0, io.SeekEnd) // only file:seek can tell, and it reports its own failure
	}
	return l.newHandle(t, newFile(handle, flags)), nil
}

func (l *ioLibrary) mustOpen(t *machine.Thread, name, mode string) machine.Value {
	value, err := l.openHandle(t, name, mode)
	if err != nil {
		t.Errorf("cannot open file '%s' (%s)", name, Describe(err))
	}
	return value
}

func (l *ioLibrary) ioOpen(t *machine.Thread) int {
	name := checkName(t, 1)
	value, err := l.openHandle(t, name, t.OptString(2, "r"))
	if err != nil {
		return fail(t, err, name)
	}
	return result(t, value)
}

func (h *Host) createTemporary() (*os.File, error) {
	if !h.Files {
		return nil, errFilesDenied
	}
	return os.CreateTemp("", "lua_")
}

func (l *ioLibrary) ioTmpfile(t *machine.Thread) int {
	handle, err := l.createTemporary()
	if err != nil {
		return fail(t, err)
	}
	f := newFile(handle, os.O_RDWR)
	if os.Remove(handle.Name()) != nil { // Windows cannot remove an open file
		f.finish = func() error { return os.Remove(handle.Name()) }
	}
	return result(t, l.newHandle(t, f))
}
