package machine

import "unsafe"

// Thread is a coroutine, or a state's main thread.
//
// Each frame has a run of the stack, which starts just above its function. A Lua
// function's run is its registers. A native function's run ends at top, which
// otherwise only marks the end of a pack. Frame 0 is native and has no function.
type Thread struct {
	state  *State
	fuel   int64 // see limits.go
	stack  []Value
	frames []frame

	topFrame  uintptr // the address of an element of frames, as a number so that it needs no write barrier
	lastFrame uintptr
	top       int32
	stackSize int32 // how much of the stack may be used

	catcher int32 // the depth of the innermost pcall, or 0
	floor   int32 // the depth at which the innermost loop returns to Go
	nested  int32 // how many Go calls into the loop are open; only a thread with none can yield
	passed  int32 // how many values the thread yielded or was resumed with, or passes with CallThen
	asked   int32 // how many results CallThen wants

	closing      []pendingClose
	failure      Value // what ended a coroutine, until it is closed
	failed       bool
	hasLeftovers bool // the next safepoint is to drop them
	overflowed   bool // it is using the stack's headroom
	status       Status
	hook         *Hook
	header
}

// pendingClose is a to-be-closed variable.
type pendingClose struct {
	value Value
	depth int32
}

// frame is one call. It holds no pointers, so pushing it needs no write barrier.
type frame struct {
	pc     uintptr // in a Lua frame, the end of the instruction that is running; in a pcall, how many are open
	base   int32
	result int32 // the slot of the first result
	// extra is a variadic function's number of extra arguments, which lie under
	// its function; or in a pcall, the previous catcher; or in a native frame that
	// has made a call, that call's slot.
	extra int32
	protocol
}

// protocol is how a frame was called, and so how it returns.
type protocol struct {
	wanted uint8 // a number of results, or allResults
	after  action
	flags  uint8
	event  Event // if it is a metamethod
}

const allResults = 255

// action is what happens to a frame's results.
type action uint8

const (
	resumeLua    action = iota // store them, and go on with the Lua function below
	resumeGo                   // store them, and set top for the native function below
	storeTruth                 // store the first as a boolean
	storeFalsity               // store the opposite
	jumpIfTrue                 // finish a comparison that branches
	jumpIfFalse
	resumeConcat  // store the first, and join what is left
	restorePack   // drop them, and set top to the frame's result slot
	returnResults // return them from the Lua function below, which made a tail call
)

// The flags of a frame.
const (
	nativeFrame = 1 << iota
	tailCalled
	metamethod
	hidden     // levels and tracebacks skip it
	wantsCall  // its function has returned CallThen
	yielded    // its function has returned Yield
	hasHandler // it is an xpcall
	unwound    // it is a pcall that has caught an error
)

const (
	maxNesting = 200

	firstStack  = 24
	firstFrames = 4
	frameSize   = unsafe.Sizeof(frame{})
)

func (s *State) newThread() *Thread {
	block := &struct {
		Thread
		stackRoom [firstStack]Value
		frameRoom [firstFrames]frame
	}{}
	t := &block.Thread
	t.state, t.stack, t.stackSize, t.top = s, block.stackRoom[:], firstStack, 1
	t.useFrames(block.frameRoom[:], 0)
	t.frames[0] = frame{base: 1, protocol: protocol{flags: nativeFrame | hidden}}
	s.used += int64(t.size())
	return t
}

func (t *Thread) size() int {
	return int(unsafe.Sizeof(*t)) + len(t.stack)*valueSize + len(t.frames)*int(frameSize)
}

// Value returns the thread as a value.
func (t *Thread) Value() Value { return reference(unsafe.Pointer(t), threadTag) }

// pushFrame returns a new top frame. It may move the frames.
func (t *Thread) pushFrame() *frame {
	if t.topFrame == t.lastFrame {
		t.growFrames()
	}
	t.topFrame += frameSize
	return t.frame()
}

func (t *Thread) growFrames() {
	t.state.allocate(2 * len(t.frames) * int(frameSize))
	frames := make([]frame, 2*len(t.frames))
	copy(frames, t.frames)
	t.useFrames(frames, t.depth())
}

func (t *Thread) useFrames(frames []frame, depth int32) {
	t.frames, t.lastFrame = frames, uintptr(unsafe.Pointer(&frames[len(frames)-1]))
	t.setDepth(depth)
}

// depth returns the index of the top frame.
func (t *Thread) depth() int32 {
	return int32((t.topFrame - uintptr(unsafe.Pointer(unsafe.SliceData(t.frames)))) / frameSize)
}

func (t *Thread) setDepth(depth int32) { t.topFrame = uintptr(unsafe.Pointer(&t.frames[depth])) }

func (t *Thread) popFrame() { t.topFrame -= frameSize }

// function returns the code of a Lua frame.
func (t *Thread) function(f *frame) *function { return t.stack[f.base-1].closure().function }

// freeSlot returns the first slot that the top frame does not use.
func (t *Thread) freeSlot() int32 {
	f := t.frame()
	if f.flags&nativeFrame != 0 {
		return t.top
	}
	return f.base + t.function(f).frameSize
}

// stepAside pushes a hidden native frame, from which Go code can call Lua while an instruction is half done.
func (t *Thread) stepAside() {
	slot := t.freeSlot()
	t.need(slot + 1)
	t.stack[slot] = Value{}
	*t.pushFrame() = frame{base: slot + 1, result: slot, protocol: protocol{after: resumeGo, flags: nativeFrame | hidden}}
	t.top = slot + 1
}

// A checkpoint is what has to be put back after a Go call that an abort may cut short.
type checkpoint struct {
	depth, top, catcher, floor, nested int32
	nesting, closing                   int
	finalizing                         bool
}

func (t *Thread) checkpoint() checkpoint {
	return checkpoint{t.depth(), t.top, t.catcher, t.floor, t.nested, t.state.nesting, len(t.closing), t.state.finalizing}
}

func (t *Thread) restore(c checkpoint) {
	s := t.state
	t.setDepth(c.depth)
	t.top, t.catcher, t.floor, t.nested = c.top, c.catcher, c.floor, c.nested
	s.nesting, s.finalizing = c.nesting, c.finalizing
	s.abandoned = append(s.abandoned[:0], t.closing[c.closing:]...)
	t.closing = t.closing[:c.closing]
	t.leaveHeadroom()
}
