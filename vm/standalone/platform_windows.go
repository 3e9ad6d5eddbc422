package standalone

import (
	"sync/atomic"

	"github.com/pbnjay/memory"
)

func availableMemory() uint64 { return memory.TotalMemory() }

// awaitInput has nothing to do: on Windows, Ctrl-C itself ends a read from the console.
func awaitInput(*atomic.Bool) error { return nil }
