//go:build unix

package stdlib

import (
	"context"
	"io"
	"os"
	"os/exec"
	"time"

	"golang.org/x/sys/unix"
)

func shellCommand(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	command.Args[0] = "sh" // as the shell names itself in messages under C's system
	return command
}

func processorTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &now) // the clock always exists
	return time.Duration(now.Nano()).Truncate(time.Microsecond)
}

// rename may replace an empty folder, which os.Rename refuses.
func rename(from, to string) error { return unix.Rename(from, to) }

func systemStatus(name string, followLinks bool) (fileStatus, error) {
	stat := unix.Lstat
	if followLinks {
		stat = unix.Stat
	}
	var s unix.Stat_t
	err := stat(name, &s)
	return fileStatus{
		mode: uint32(s.Mode), //nolint:unconvert // the fields' types depend on the system
		numbers: [...]int64{
			int64(s.Dev), int64(s.Ino), int64(s.Nlink), int64(s.Uid), int64(s.Gid), int64(s.Rdev),
			s.Atim.Sec, s.Mtim.Sec, s.Ctim.Sec, s.Size, s.Blocks, int64(s.Blksize), //nolint:unconvert // as above
		},
	}, err
}

// lockRange takes ('r', 'w') or drops ('u') a lock without waiting. A length of 0 reaches to the end.
func lockRange(handle *os.File, mode byte, start, length int64) error {
	kind := map[byte]int16{'r': unix.F_RDLCK, 'w': unix.F_WRLCK, 'u': unix.F_UNLCK}[mode]
	return unix.FcntlFlock(handle.Fd(), unix.F_SETLK, &unix.Flock_t{Type: kind, Whence: io.SeekStart, Start: start, Len: length})
}
