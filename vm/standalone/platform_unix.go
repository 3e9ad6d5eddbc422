//go:build unix

package standalone

import (
	"errors"
	"sync/atomic"

	"github.com/pbnjay/memory"
	"golang.org/x/sys/unix"
)

// availableMemory is the machine's memory, or less under `ulimit -v`.
func availableMemory() uint64 {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil {
		return memory.TotalMemory()
	}
	return min(memory.TotalMemory(), limit.Cur)
}

// awaitInput waits until the standard input can be read. Go restarts a read that a signal interrupts, so the wait is separate.
func awaitInput(interrupted *atomic.Bool) error {
	for !interrupted.Load() {
		var readable unix.FdSet
		readable.Set(unix.Stdin)
		count, err := unix.Select(unix.Stdin+1, &readable, nil, nil, &unix.Timeval{Usec: 100_000})
		if count > 0 || (err != nil && !errors.Is(err, unix.EINTR)) {
			return err
		}
	}
	return unix.EINTR
}
