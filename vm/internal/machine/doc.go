// Package machine is the register VM: Lua's values, tables and threads, and the
// loop that runs bytecode.
//
// The whole state of the machine is:
//
//	State    the globals, registry and metatables, the shared shapes, the limits, the running thread
//	Thread   a stack of values, a stack of frames, the open to-be-closed variables, and fuel
//	frame    where its registers start, where its code goes on, and what its results are for
//
// The loop keeps the top frame's function, base and pc in Go variables, and nothing else.
// Calls between Lua functions, metamethods, pcall and __close are all frames in that
// loop, so a coroutine yields by returning from it. Only a library function that calls
// Lua with Call nests a second loop.
//
// Any method of Thread that allocates may raise an error, which is a Go panic that the
// loop with the innermost pcall recovers. It may also run the marker, to recount the memory
// in use. So a frame's pc is saved before any call out of the loop. Whatever calls need or
// pushes a frame may move the stacks: across it, code holds slots and depths, not pointers.
// Lua code that the program did not call, such as a finalizer or a hook, runs only at a safepoint.
//
// Go's collector frees memory; the marker here only decides what weak tables and
// finalizers see, and how much memory is in use.
package machine
