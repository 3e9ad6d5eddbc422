//go:build unix

package standalone

import (
	"errors"
	"math"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// addressesAreCapped reports whether `ulimit -v` is in force.
func addressesAreCapped() bool {
	var limit unix.Rlimit
	return unix.Getrlimit(unix.RLIMIT_AS, &limit) == nil && limit.Cur < math.MaxInt64
}

// canMap reports whether that many more addresses are free.
func canMap(bytes int) bool {
	block, err := unix.Mmap(-1, 0, bytes, unix.PROT_NONE, unix.MAP_PRIVATE|unix.MAP_ANON)
	return err == nil && unix.Munmap(block) == nil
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
