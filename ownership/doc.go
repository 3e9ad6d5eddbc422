// Package ownership decides where each object lives and when it is freed.
//
// # Safety
//
// A heap object is freed when its count falls to zero. That is neither too soon nor
// too late if every function keeps two invariants, which Verify checks apart from
// Place, which establishes them:
//
//  1. Each reference that a function owns is given up exactly once on every path:
//     by a release, by an instruction that consumes it, or by unwinding, which
//     releases what Instr.Owned lists.
//  2. A value that the function does not own is used only while its loan holds.
//
// By the first, a count is the number of references that objects and frames own. By the
// second, each other reference is backed by one of those. A caller backs its arguments
// for the whole call. What is loaded from an object is backed by that object, until
// something writes over a reference; and if the object itself may be ours, until a release.
//
// A closure or cell on the stack has no count, so PlaceOnStack keeps two more:
//
//  3. No object on the heap points to it, and it is not returned or passed in a tail call.
//  4. It is not passed along an edge, so it is dead before a loop fills its place again.
//
// What it captures is lent by its maker, who keeps that for as long as the closure is used.
//
// Verify and Place share the table below, and both trust the declarations of the runtime.
// Nothing verifies the last two invariants; the checked builds and sanitizers test them.
//
// # What instructions do with references
//
//	instruction           consumes              gives
//	newtable, newcell     every argument        owned
//	closure on the heap   every argument        owned
//	closure on the stack  nothing               nothing to count
//	stores to variables   the value
//	loads of variables    nothing               a loan
//	call                  owned parameters      owned
//	pack, return          every argument        owned
//	pack with a spread    nothing               owned
//	primitive             as its declaration in the runtime says
//
// The moves and releases follow Perceus (Reinking, Xie, de Moura and Leijen, 2021),
// recast as data flow over a control-flow graph, with borrowed parameters and loads.
//
// # Precision that is given up
//
//   - Any write ends every loan from the heap, whichever object it writes to.
//   - Where paths meet, a value that one of them owns is owned on all.
//   - A call's result is always owned, and a parameter is held alike for all callers.
//   - All closures of one function share one fate, as do all cells of one variable.
//   - Whatever is stored in a table or a shared variable escapes.
//   - Cycles are left to the runtime's collector.
package ownership
