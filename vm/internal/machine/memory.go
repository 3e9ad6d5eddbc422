package machine

import "math"

// memory is a state's estimate of what it uses: what the marker found alive, plus
// all that has been allocated since. The marker runs when the estimate has grown
// enough, but only if a program could tell: it has weak tables or finalizers, it
// asks, or it has reached its limit.
type memory struct {
	used      int64
	threshold int64 // of used, for the next collection
	ceiling   int64 // of used, for the next check against the limit

	memoryLimit      int64
	limitIsCatchable bool
	// CanAllocate, if set, has the last word on each large block.
	CanAllocate func(bytes int) bool
	reclaim     func() int64
	reclaimAt   int64 // of used

	epoch       uint8
	stepsLeft   int64   // that CollectStep puts off
	markStack   []Value // empty, for the next marker
	mayBeWeak   bool    // some table has had the key "__mode"
	finalizable []Value // in the order in which they got their metatables
	doomed      []Value // whose finalizers are to run, the last first
	finalizing  bool
}

// plan sets the next threshold and ceiling, when used is exact. Some of used may be
// the remains of garbage. Were that to count in full, each threshold would make the next one higher.
func (m *memory) plan(remains int64) {
	const leastGrowth = 256 << 10
	m.threshold = m.used + 2*(m.used-remains) + remains/4 + leastGrowth
	m.stepsLeft = m.used / markedPerStep
	// The slack keeps a program that lives at its limit from doing nothing but marking.
	m.ceiling = max(m.memoryLimit, m.used+m.used/32)
}

func (s *State) collectionIsDue() bool {
	return s.used > s.threshold && (s.mayBeWeak || len(s.finalizable) > 0) && !s.CollectorStopped && !s.finalizing
}

// SetMemoryLimit sets how many bytes the state may use, or lifts the limit if that
// is 0. Passing it raises "not enough memory" if catchable, and otherwise aborts.
func (s *State) SetMemoryLimit(bytes int64, catchable bool) {
	if bytes <= 0 {
		bytes = math.MaxInt64
	}
	s.memoryLimit, s.ceiling, s.limitIsCatchable = bytes, bytes, catchable
}

// SetReclaimer has a function called once some bytes have been allocated, and again after as many as it returns.
func (s *State) SetReclaimer(bytes int64, reclaim func() int64) {
	s.reclaim, s.reclaimAt = reclaim, s.used+bytes
}

func (s *State) reclaimIfDue() {
	if s.used > s.reclaimAt && s.reclaim != nil {
		s.reclaimAt = s.used + s.reclaim()
	}
}

// MemoryInUse estimates the bytes that the state holds, garbage included.
func (s *State) MemoryInUse() int64 {
	if s.used > s.threshold && !s.CollectorStopped && !s.mayBeWeak && len(s.finalizable) == 0 {
		s.recount()
	}
	return s.used
}

// Reserve fails unless some more bytes fit under the limit.
func (s *State) Reserve(bytes int) {
	if int64(bytes) > min(s.ceiling-s.used, largeBlock) {
		s.makeRoom(bytes)
	}
}

const largeBlock = 16 << 20

func (s *State) makeRoom(bytes int) {
	if !s.fits(int64(bytes)) || bytes > largeBlock && s.CanAllocate != nil && !s.CanAllocate(bytes) {
		s.runOut()
	}
}

func (s *State) runOut() {
	if !s.limitIsCatchable {
		s.current.Abort(ErrMemoryLimit)
	}
	s.current.panicWith(&Error{Value: Text("not enough memory")})
}

func (s *State) fits(bytes int64) bool {
	if bytes <= s.ceiling-s.used {
		return true
	}
	if bytes <= s.memoryLimit {
		threshold := s.threshold
		s.recount()
		s.threshold = min(s.threshold, threshold)
	}
	return bytes <= s.memoryLimit-s.used
}

// allocate accounts for a block that may be large.
func (s *State) allocate(bytes int) {
	s.Reserve(bytes)
	s.reclaimIfDue()
	if s.used += int64(bytes); s.collectionIsDue() {
		s.recallFuel()
	}
}

// Reserve fails unless some more bytes fit under the limit. It is for memory that is soon dropped.
func (t *Thread) Reserve(bytes int) { t.state.Reserve(bytes) }

// Charge accounts for bytes that a library function is about to allocate.
func (t *Thread) Charge(bytes int) { t.state.allocate(bytes) }
