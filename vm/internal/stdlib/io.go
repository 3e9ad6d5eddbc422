package stdlib

import (
	"errors"
	"os"

	"github.com/neap-lua/neap/vm/internal/machine"
	"github.com/neap-lua/neap/vm/internal/stream"
)

const fileTypeName = "FILE*"

// file is the data of a file handle.
type file struct {
	stream *stream.Stream // nil once closed
	handle *os.File       // nil for a standard stream, which is never closed
	finish func() error   // what is left to do after the handle is closed, if anything
	isPipe bool
}

// defaultFile is the default input or output. The registry keeps its handle alive.
type defaultFile struct {
	*file
	direction string
	value     machine.Value
}

func (d *defaultFile) set(t *machine.Thread, value machine.Value) {
	d.file, d.value = toFile(value), value
	t.Registry().SetField("_IO_"+d.direction, value)
}

func (d *defaultFile) check(t *machine.Thread) *stream.Stream {
	if d.stream == nil {
		t.Errorf("default %s file is closed", d.direction)
	}
	return d.stream
}

// ioLibrary is the state of the io library.
type ioLibrary struct {
	*Host
	metatable     *machine.Table
	input, output defaultFile
}

// OpenIO returns the io library.
func (h *Host) OpenIO(t *machine.Thread) *machine.Table {
	l := &ioLibrary{Host: h, input: defaultFile{direction: "input"}, output: defaultFile{direction: "output"}}
	library := newLibrary(t, []machine.Native{
		{Name: "close", Call: l.ioClose},
		{Name: "flush", Call: func(t *machine.Thread) int { return outcome(t, l.output.check(t).Flush()) }},
		{Name: "input", Call: func(t *machine.Thread) int { return l.redirect(t, &l.input, "r") }},
		{Name: "lines", Call: l.ioLines},
		{Name: "open", Call: l.ioOpen},
		{Name: "output", Call: func(t *machine.Thread) int { return l.redirect(t, &l.output, "w") }},
		{Name: "popen", Call: l.ioPopen},
		{Name: "read", Call: func(t *machine.Thread) int { return read(t, l.input.check(t), 1) }},
		{Name: "tmpfile", Call: l.ioTmpfile},
		{Name: "type", Call: ioType},
		{Name: "write", Call: func(t *machine.Thread) int { return write(t, l.output.check(t), 1, l.output.value) }},
	})
	l.metatable = newLibrary(t, []machine.Native{{Name: "__tostring", Call: fileToString}})
	l.metatable.SetField("__name", machine.Text(fileTypeName))
	l.metatable.SetField("__index", newLibrary(t, []machine.Native{
		{Name: "read", Call: func(t *machine.Thread) int { return read(t, checkOpenFile(t).stream, 2) }},
		{Name: "write", Call: func(t *machine.Thread) int { return write(t, checkOpenFile(t).stream, 2, t.Arg(1)) }},
		{Name: "lines", Call: func(t *machine.Thread) int { return result(t, l.lines(t, false)) }},
		{Name: "flush", Call: func(t *machine.Thread) int { return outcome(t, checkOpenFile(t).stream.Flush()) }},
		{Name: "seek", Call: fileSeek},
		{Name: "close", Call: l.fileClose},
		{Name: "setvbuf", Call: fileSetvbuf},
	}).Value())
	t.Registry().SetField(fileTypeName, l.metatable.Value())

	library.SetField("stdin", l.newHandle(t, &file{stream: h.Stdin}))
	library.SetField("stdout", l.newHandle(t, &file{stream: h.Stdout}))
	library.SetField("stderr", l.newHandle(t, &file{stream: h.Stderr}))
	l.input.set(t, library.GetField("stdin"))
	l.output.set(t, library.GetField("stdout"))
	// The finalizer comes last: a state with no object to finalize need not trace its heap.
	t.Register(l.metatable, []machine.Native{{Name: "__gc", Call: l.fileRelease}, {Name: "__close", Call: l.fileRelease}})
	return library
}

func (l *ioLibrary) newHandle(t *machine.Thread, f *file) machine.Value {
	if f.handle != nil {
		if l.open == nil {
			l.open = map[*file]struct{}{}
		}
		l.open[f] = struct{}{}
		t.Charge(stream.BufferSize)
	}
	value := t.NewUserdata(f, 0).Value()
	t.SetMetatable(value, l.metatable)
	return value
}

// release closes a file that is open and not a standard stream.
func (h *Host) release(f *file) error {
	err := errors.Join(f.stream.FlushOutput(), f.handle.Close())
	f.stream = nil
	delete(h.open, f)
	if f.finish != nil {
		err = errors.Join(f.finish(), err)
	}
	return err
}

func toFile(value machine.Value) *file {
	if userdata := value.Userdata(); userdata != nil {
		f, _ := userdata.Data.(*file)
		return f
	}
	return nil
}

func checkFile(t *machine.Thread) *file {
	f := toFile(t.Arg(1))
	if f == nil {
		t.TypeError(1, fileTypeName)
	}
	return f
}

func checkOpenFile(t *machine.Thread) *file {
	f := checkFile(t)
	if f.stream == nil {
		t.Errorf("attempt to use a closed file")
	}
	return f
}

func (l *ioLibrary) redirect(t *machine.Thread, target *defaultFile, mode string) int {
	if name, ok := t.Arg(1).ToText(); ok {
		target.set(t, l.mustOpen(t, beforeZero(name), mode))
	} else if !t.Arg(1).IsNil() {
		checkOpenFile(t)
		target.set(t, t.Arg(1))
	}
	return result(t, target.value)
}

func (l *ioLibrary) ioClose(t *machine.Thread) int {
	if t.ArgCount() == 0 {
		t.Push(l.output.value)
	}
	return l.fileClose(t)
}

func (l *ioLibrary) fileClose(t *machine.Thread) int {
	switch f := checkOpenFile(t); {
	case f.handle == nil:
		return t.Return(machine.Value{}, machine.Text("cannot close standard file"))
	case f.isPipe:
		return processOutcome(t, l.release(f))
	default:
		return outcome(t, l.release(f))
	}
}

func (l *ioLibrary) fileRelease(t *machine.Thread) int {
	l.abandon(checkFile(t))
	return 0
}

// abandon closes a file where nobody could be told of a failure.
func (h *Host) abandon(f *file) {
	if f.stream != nil && f.handle != nil {
		_ = h.release(f)
	}
}

func ioType(t *machine.Thread) int {
	switch f := toFile(t.CheckAny(1)); {
	case f == nil:
		return result(t, machine.Value{})
	case f.stream == nil:
		return result(t, machine.Text("closed file"))
	}
	return result(t, machine.Text("file"))
}

func fileToString(t *machine.Thread) int {
	if checkFile(t).stream == nil {
		return result(t, machine.Text("file (closed)"))
	}
	return result(t, t.String("file ("+addressText(t.Arg(1))+")"))
}

func fileSeek(t *machine.Thread) int {
	f, whence := checkOpenFile(t), t.CheckOption(2, "cur", "set", "cur", "end")
	position, err := f.stream.Seek(t.OptInt(3, 0), whence)
	if err != nil {
		return fail(t, err)
	}
	return result(t, machine.Int(position))
}

func fileSetvbuf(t *machine.Thread) int {
	f, buffering := checkOpenFile(t), t.CheckOption(2, "", "no", "full", "line")
	t.OptInt(3, 0) // the size is only a hint
	return outcome(t, f.stream.SetBuffering(stream.Buffering(buffering)))
}
