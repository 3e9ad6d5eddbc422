package standalone

import "sync/atomic"

func addressesAreCapped() bool { return false }

func canMap(int) bool { return true }

// awaitInput has nothing to do: on Windows, Ctrl-C itself ends a read from the console.
func awaitInput(*atomic.Bool) error { return nil }
