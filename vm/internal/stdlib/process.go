package stdlib

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// command prepares a command line for the system's shell, with the standard streams of this process.
func (h *Host) command(line string) *exec.Cmd {
	ctx := context.Background()
	if h.Context != nil {
		ctx = h.Context()
	}
	command := shellCommand(ctx, line)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	return command
}

// processOutcome returns how a process ended, given the error of waiting for it.
func processOutcome(t *machine.Thread, err error) int {
	if err == nil {
		return t.Return(machine.Bool(true), machine.Text("exit"), machine.Int(0))
	}
	exit, ok := errors.AsType[*exec.ExitError](err)
	if !ok {
		return fail(t, err)
	}
	if status, ok := exit.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return t.Return(machine.Value{}, machine.Text("signal"), integer(int(status.Signal())))
	}
	return t.Return(machine.Value{}, machine.Text("exit"), integer(exit.ExitCode()))
}

func (h *Host) osExecute(t *machine.Thread) int {
	if t.Arg(1).IsNil() {
		return result(t, machine.Bool(h.Processes))
	}
	line := checkName(t, 1)
	if !h.Processes {
		return fail(t, errProcessesDenied)
	}
	return processOutcome(t, h.command(line).Run())
}

func (l *ioLibrary) ioPopen(t *machine.Thread) int {
	line, mode := checkName(t, 1), t.OptString(2, "r")
	checkArg(t, mode == "r" || mode == "w", 2, "invalid mode")
	f, err := l.startPipe(line, mode == "w")
	if err != nil {
		return fail(t, err, line)
	}
	return result(t, l.newHandle(t, f))
}

func (h *Host) startPipe(line string, writes bool) (*file, error) {
	if !h.Processes {
		return nil, errProcessesDenied
	}
	ours, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	command, flags := h.command(line), os.O_RDONLY
	if writes {
		ours, theirs, flags = theirs, ours, os.O_WRONLY
		command.Stdin = theirs
	} else {
		command.Stdout = theirs
	}
	h.Flush()
	if err := errors.Join(command.Start(), theirs.Close()); err != nil {
		return nil, errors.Join(err, ours.Close())
	}
	f := newFile(ours, flags)
	f.finish, f.isPipe = command.Wait, true
	return f, nil
}
