package machine

import (
	"errors"
	"math"
	"sync/atomic"
)

// The running thread carries fuel. A backward jump spends the words that it goes
// back over, a call spends about the length of the callee, and a library function
// spends its Work. When the fuel runs out, the state checks its limits and
// signals, and grants more. Nothing else in the loop looks at them.

// The causes of an abort by a limit.
var (
	ErrInstructionLimit = errors.New("instruction limit exceeded")
	ErrMemoryLimit      = errors.New("memory limit exceeded")
)

// fuelGrant is small enough that the allocations of one grant cannot add up to much.
const fuelGrant = 4000

type limits struct {
	budget      int64 // the instructions that are left, besides the running thread's fuel
	interrupted atomic.Bool
	cancelled   atomic.Pointer[error]
	inHook      bool
}

// Hook is a function that a thread calls about once in Count instructions.
type Hook struct {
	Function Value
	Count    int
}

// SetHook sets the thread's hook. A Count of 0 removes it.
func (t *Thread) SetHook(hook Hook) {
	if t.hook = nil; hook.Count > 0 && !hook.Function.IsNil() {
		t.hook = &hook
		t.state.recallFuel()
	}
}

// Hook returns the thread's hook.
func (t *Thread) Hook() Hook {
	if t.hook == nil {
		return Hook{}
	}
	return *t.hook
}

// Interrupt makes the running program raise the error "interrupted!" soon.
func (s *State) Interrupt() { s.interrupted.Store(true) }

// Cancel aborts whatever the state runs, from soon on until it is called with nil.
func (s *State) Cancel(cause error) {
	if cause == nil {
		s.cancelled.Store(nil)
	} else {
		s.cancelled.Store(&cause)
	}
}

// SetInstructionLimit allows a number of instructions from now on, or any number if it is 0.
func (s *State) SetInstructionLimit(count int64) {
	if s.current.fuel, s.budget = 0, count; count <= 0 {
		s.budget = math.MaxInt64
	}
}

// InstructionsLeft returns what remains of the instruction limit.
func (s *State) InstructionsLeft() int64 { return max(s.budget+s.current.fuel, 0) }

// recallFuel makes the next check for fuel fail.
func (s *State) recallFuel() {
	s.budget += s.current.fuel
	s.current.fuel = 0
}

// Work accounts for the steps of a library function. It may raise or abort, but runs no Lua code.
func (t *Thread) Work(steps int) {
	if t.fuel -= int64(steps); t.fuel < 0 {
		t.refuel(true)
	}
}

// spendOn pays for reading a value, if it is a long string. The next check for fuel notices.
func (t *Thread) spendOn(value Value) {
	if value.isLongString() {
		t.fuel -= int64(value.stringLength() / bytesPerStep)
	}
}

// refuel checks limits and signals, and grants fuel. In a library function it
// grants none if there is work for a safepoint, so that one comes.
func (t *Thread) refuel(inLibrary bool) {
	s := t.state
	s.recallFuel()
	if cause := s.cancelled.Load(); cause != nil {
		t.Abort(*cause)
	}
	if s.budget < 0 {
		t.Abort(ErrInstructionLimit)
	}
	s.Reserve(0)
	s.reclaimIfDue()
	if s.interrupted.Load() && s.interrupted.Swap(false) {
		t.Raise(Text("interrupted!"))
	}
	s.recallFuel()
	if inLibrary && (t.hook != nil || t.hasLeftovers || s.collectionIsDue()) {
		return
	}
	grant := min(fuelGrant, max(s.budget, 0))
	if t.hook != nil {
		grant = min(grant, int64(t.hook.Count))
	}
	s.budget -= grant
	t.fuel = grant
}

// safepoint is reached when a Lua frame is out of fuel, between two instructions.
// Collections, finalizers and hooks run here.
func (t *Thread) safepoint() {
	s := t.state
	t.frame().pc += wordSize // makes the next instruction the current one
	t.refuel(false)
	if t.hasLeftovers {
		t.dropLeftovers()
	}
	if hook := t.hook; s.collectionIsDue() || hook != nil && !s.inHook {
		t.stepAside()
		if s.collectionIsDue() {
			t.Collect()
		}
		if hook != nil && !s.inHook {
			t.callHook(hook.Function)
		}
		t.popFrame()
	}
	t.frame().pc -= wordSize
}

func (t *Thread) callHook(function Value) {
	t.state.inHook = true
	defer func() { t.state.inHook = false }()
	t.Call1(function, Text("count"))
}
