package machine

import "unsafe"

// Func is a library function. Its arguments are the thread's Args. It returns how
// many values on top of the stack are its results, or what CallThen, Yield or Throw return.
type Func func(*Thread) int

// QuickFunc computes the one result of a library function without a frame, or
// returns NoResult or Declined. It may allocate, but not call Lua or use the stack.
type QuickFunc func(t *Thread, args []Value) Value

// Native is a function written in Go. The machine never changes one.
type Native struct {
	Name     string
	Call     Func
	Quick    QuickFunc // tried before Call, if set
	First    QuickFunc // is tried too if the caller takes at most one result, and may leave out the others
	Continue Func      // runs when a call made by CallThen returns; if nil, its results are returned
	Upvalues []Value   // what the function keeps alive
	Weight   int       // the bytes that it holds besides; it counts only with Upvalues

	intrinsic intrinsic
	hidden    bool
}

// intrinsic marks the functions that the loop does itself.
type intrinsic uint8

const (
	intrinsicNext intrinsic = iota + 1
	intrinsicIpairs
)

// What a QuickFunc returns instead of a result.
var (
	Declined = signal(1) // Call has to deal with these arguments
	NoResult = signal(2)
)

// AllResults as a number of results asks for as many as there are.
const AllResults = -1

// unfinished is returned by a native function whose frame the loop has yet to deal with.
const unfinished = -1

func signal(number uint64) Value { return Value{unsafe.Add(nil, signalTag), number} }

func (v Value) isSignal() bool { return uintptr(v.pointer) == signalTag }

// Value returns the function as a value.
func (n *Native) Value() Value { return reference(unsafe.Pointer(n), nativeTag) }

// Register stores functions in a table under their names.
func (t *Thread) Register(table *Table, functions []Native) {
	if table.shape == t.state.emptyShape { // no other table will have these keys
		table.shape = table.shape.dictionary(powerOfTwo(uint32(len(functions))))
	}
	for i := range functions {
		table.SetField(functions[i].Name, functions[i].Value())
	}
}
