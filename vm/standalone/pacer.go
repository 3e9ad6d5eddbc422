package standalone

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// A pacer runs Go's collector for a process in which one goroutine does the work.
//
// While the heap is small it stops the script to collect, on one processor. That
// needs no write barriers, wakes no thread and leaves no garbage behind, so it can be
// done often, and the heap stays in the cache. A large heap would make those pauses
// long, and is left to Go's concurrent collector.
type pacer struct {
	processors int // for a large heap
	small      bool
	live       [1]metrics.Sample
	collected  time.Time
	postponed  int64 // bytes since a collection was due
}

const (
	smallHeap = 16 << 20
	// A small heap grows by its live data and an allowance between collections.
	allowance = 2 << 20
	// A collection has a fixed cost, so a script that fills its allowance sooner than this gets more.
	leastInterval = 3 * time.Millisecond
	mostPostponed = 8 << 20

	// While the heap is small, Go's own pacing is only for the garbage that the state does not count.
	smallHeapPercent = 300
	largeHeapPercent = 150
)

// paceCollector takes over the pacing of the whole process, unless $GOGC is set.
func paceCollector(state *machine.State) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(smallHeapPercent)
		p := &pacer{processors: runtime.GOMAXPROCS(0), live: [1]metrics.Sample{{Name: "/gc/heap/live:bytes"}}}
		state.SetReclaimer(allowance, p.reclaim)
	}
}

// reclaim returns how many bytes may be allocated until its next call.
func (p *pacer) reclaim() int64 {
	if time.Since(p.collected) < leastInterval && p.postponed < mostPostponed {
		p.postponed += allowance
		return allowance
	}
	if p.adapt(); p.small {
		runtime.GC()
		p.collected, p.postponed = time.Now(), 0
	}
	return allowance + p.adapt()
}

// adapt sets the collector up for the live data of the last collection, and returns its size.
func (p *pacer) adapt() int64 {
	metrics.Read(p.live[:])
	live := int64(p.live[0].Value.Uint64())
	switch {
	case live < smallHeap && !p.small:
		runtime.GOMAXPROCS(1)
		debug.SetGCPercent(smallHeapPercent)
	case live >= smallHeap:
		runtime.GOMAXPROCS(p.processors)
		debug.SetGCPercent(largeHeapPercent)
	}
	p.small = live < smallHeap
	return live
}
