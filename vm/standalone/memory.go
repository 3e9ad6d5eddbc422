package standalone

import (
	"os"
	"runtime"
	"runtime/debug"
	"sort"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/pbnjay/memory"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// limitMemory makes Lua run out of memory before Go does, which would be fatal.
// Lua gets half of what there is, and Go's collector is to keep the garbage within another fifth.
func limitMemory(state *machine.State) {
	available := int64(memory.TotalMemory())
	if limit, err := memlimit.FromCgroup(); err == nil { // an error means that no container sets one
		available = int64(min(limit, memory.TotalMemory()))
	}
	if addressesAreCapped() {
		const step = 1 << 20
		free := sort.Search(int(available/step), func(steps int) bool { return !canMap((steps + 1) * step) })
		available, state.CanAllocate = int64(max(free, 1))*step, hasAddressesFor
	}
	state.SetMemoryLimit(available/2, true)
	if os.Getenv("GOMEMLIMIT") == "" && available > 0 {
		debug.SetMemoryLimit(available / 10 * 7)
	}
}

// hasAddressesFor reports whether a block fits in new addresses, or likely in one of the holes of Go's heap, which never gives any back.
func hasAddressesFor(bytes int) bool {
	const margin = 192 << 20 // Go maps in steps of 64 MiB, and small objects need room afterwards
	if canMap(4*bytes + margin) {
		return true
	}
	runtime.GC()
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	return canMap(bytes+margin) || heap.HeapIdle > 3*uint64(bytes)
}
