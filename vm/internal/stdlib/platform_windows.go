package stdlib

import (
	"context"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
)

func shellCommand(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "cmd.exe")
	command.SysProcAttr = &syscall.SysProcAttr{CmdLine: "cmd.exe /c " + line} // cmd has its own rules of quoting
	return command
}

func processorTime() time.Duration {
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) // cannot fail for this process
	ticks := func(t windows.Filetime) int64 { return int64(t.HighDateTime)<<32 | int64(t.LowDateTime) }
	return time.Duration(ticks(kernel)+ticks(user)) * 100 * time.Nanosecond
}

func rename(from, to string) error { return os.Rename(from, to) }

func systemStatus(name string, followLinks bool) (fileStatus, error) {
	stat := os.Lstat
	if followLinks {
		stat = os.Stat
	}
	info, err := stat(name)
	if err != nil {
		return fileStatus{}, err
	}
	kind := uint32(syscall.S_IFREG)
	if info.IsDir() {
		kind = syscall.S_IFDIR
	} else if info.Mode()&fs.ModeSymlink != 0 {
		kind = syscall.S_IFLNK
	}
	accessed, modified := info.ModTime().Unix(), info.ModTime().Unix()
	if data, ok := info.Sys().(*syscall.Win32FileAttributeData); ok {
		accessed = data.LastAccessTime.Nanoseconds() / int64(time.Second)
	}
	return fileStatus{
		mode:    kind | uint32(info.Mode().Perm()),
		numbers: [...]int64{0, 0, 1, 0, 0, 0, accessed, modified, modified, info.Size(), 0, 0},
	}, nil
}

// lockRange takes ('r', 'w') or drops ('u') a lock without waiting. A length of 0 reaches to the end.
func lockRange(handle *os.File, mode byte, start, length int64) error {
	if length == 0 {
		length = math.MaxInt64 - start
	}
	place := &windows.Overlapped{Offset: uint32(start), OffsetHigh: uint32(start >> 32)}
	if mode == 'u' {
		return windows.UnlockFileEx(windows.Handle(handle.Fd()), 0, uint32(length), uint32(length>>32), place)
	}
	flags := uint32(windows.LOCKFILE_FAIL_IMMEDIATELY)
	if mode == 'w' {
		flags |= windows.LOCKFILE_EXCLUSIVE_LOCK
	}
	return windows.LockFileEx(windows.Handle(handle.Fd()), flags, 0, uint32(length), uint32(length>>32), place)
}
