package stdlib

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"github.com/neap-lua/neap/vm/internal/machine"
	"github.com/neap-lua/neap/vm/internal/stream"
)

// Host is what one state can reach outside itself. At first that is only its three standard streams.
type Host struct {
	Files       bool // open, rename and remove files, load modules from them, and use lfs
	Processes   bool // os.execute and io.popen
	Environment bool // os.getenv and LUA_PATH

	// IgnoreLuaVariables keeps LUA_PATH and LUA_CPATH from counting, as `lua -E` does.
	IgnoreLuaVariables bool
	// Context, if set, gives the context whose end kills a process that starts now.
	Context func() context.Context

	Stdin, Stdout, Stderr *stream.Stream

	open map[*file]struct{}
}

var (
	errFilesDenied     = errors.New("access to files is not granted")
	errProcessesDenied = errors.New("access to processes is not granted")
)

// NewHost returns a host whose output is not buffered. A nil input is empty, and a nil output is discarded.
func NewHost(stdin io.Reader, stdout, stderr io.Writer) *Host {
	if stdin == nil {
		stdin = strings.NewReader("")
	}
	output := func(writer io.Writer) *stream.Stream {
		if writer == nil {
			writer = io.Discard
		}
		return stream.New(nil, writer, stream.Unbuffered)
	}
	h := &Host{Stdin: stream.New(stdin, nil, stream.Full), Stdout: output(stdout), Stderr: output(stderr)}
	h.Stdin.Prompt = h.Stdout
	return h
}

// Flush writes the output that waits in any stream. As in C, a failure goes unreported.
func (h *Host) Flush() {
	for f := range h.open {
		_ = f.stream.FlushOutput()
	}
	_ = h.Stdout.FlushOutput()
	_ = h.Stderr.FlushOutput()
}

// Close flushes the standard streams and closes the files that the state left open.
func (h *Host) Close() {
	h.Flush()
	for f := range h.open {
		_ = h.release(f)
	}
}

// onFiles runs an operation if files may be used.
func (h *Host) onFiles(operation func() error) error {
	if !h.Files {
		return errFilesDenied
	}
	return operation()
}

func (h *Host) openFile(name string, flags int) (*os.File, error) {
	if !h.Files {
		return nil, errFilesDenied
	}
	return os.OpenFile(name, flags, 0o666)
}

// variable returns a variable of the environment, if it is set and the host grants it.
func (h *Host) variable(name string) string {
	if !h.Environment {
		return ""
	}
	return os.Getenv(name)
}

func (h *Host) getenv(t *machine.Thread) int {
	if value, found := os.LookupEnv(checkName(t, 1)); found && h.Environment {
		return result(t, t.String(value))
	}
	return result(t, machine.Value{})
}

// Describe returns an error as C's strerror words it.
func Describe(err error) string {
	if errno, ok := errors.AsType[syscall.Errno](err); ok {
		text := errno.Error()
		return strings.ToUpper(text[:1]) + text[1:]
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	return err.Error()
}

// fail returns nil, a message and an error number from a library function. A subject, if any, starts the message.
func fail(t *machine.Thread, err error, subject ...string) int {
	errno, ok := errors.AsType[syscall.Errno](err)
	if !ok {
		errno = syscall.EIO
		if errors.Is(err, errFilesDenied) || errors.Is(err, errProcessesDenied) {
			errno = syscall.EPERM
		}
	}
	message := strings.Join(append(subject, Describe(err)), ": ")
	return t.Return(machine.Value{}, t.String(message), integer(int(errno)))
}

// refuse returns nil and a message from a library function.
func refuse(t *machine.Thread, message string) int {
	return t.Return(machine.Value{}, t.String(message))
}

// outcome returns true, or fails.
func outcome(t *machine.Thread, err error, subject ...string) int {
	if err != nil {
		return fail(t, err, subject...)
	}
	return result(t, machine.Bool(true))
}

// ExitError is the cause of the unwinding that os.exit starts.
type ExitError struct {
	Code  int
	Close bool // the program asks for its state to be closed first
}

func (e *ExitError) Error() string { return fmt.Sprintf("os.exit(%d)", e.Code) }
