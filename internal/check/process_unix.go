//go:build unix

package check

import (
	"os/exec"
	"syscall"
)

// stopChildrenToo makes a command's cancellation reach all that it started.
func stopChildrenToo(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
