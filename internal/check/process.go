package check

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// outputLimit is the most bytes that a run may write to one stream.
const outputLimit = 64 << 20

// process is a command to run.
type process struct {
	words       []string
	folder      string
	environment []string
	input       *Input
	timeout     time.Duration
}

// ending is how a process ended.
type ending struct {
	stdout, stderr string
	status         int
	failure        string // in brackets, why it has no status; empty if it has one
	stopped        bool   // it was not left to finish
}

func (p process) run(ctx context.Context) ending {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, p.timeout, fmt.Errorf("timed out after %v", p.timeout))
	defer cancel()

	command := exec.CommandContext(ctx, p.words[0], p.words[1:]...)
	command.Dir = p.folder
	command.Env = append(command.Environ(), p.environment...)
	stdout, stderr := &limitedBuffer{stop: stop}, &limitedBuffer{stop: stop}
	command.Stdout, command.Stderr = stdout, stderr
	command.WaitDelay = time.Second // for a child that outlives it and keeps its output open
	stopChildrenToo(command)
	if p.input != nil {
		// Wait would block on a Stdin that never ends, even if the program never reads it.
		pipe, err := command.StdinPipe()
		if err != nil {
			return ending{failure: "(" + err.Error() + ")", stopped: true}
		}
		go p.input.copyTo(pipe)
	}

	err := command.Run()
	ended := ending{stdout: stdout.text.String(), stderr: stderr.text.String()}
	switch {
	case ctx.Err() != nil:
		ended.failure, ended.stopped = "("+context.Cause(ctx).Error()+")", true
	case command.ProcessState == nil || !command.ProcessState.Exited():
		ended.failure = "(" + err.Error() + ")"
	default:
		ended.status = command.ProcessState.ExitCode()
	}
	return ended
}

type limitedBuffer struct {
	text strings.Builder
	stop context.CancelCauseFunc
}

func (b *limitedBuffer) Write(bytes []byte) (int, error) {
	if b.text.Len()+len(bytes) > outputLimit {
		b.stop(fmt.Errorf("wrote more than %d MiB", outputLimit>>20))
		return 0, os.ErrClosed
	}
	return b.text.Write(bytes)
}
