package lower

// Every way out of a scope ends its variables, latest first, so a back end needs
// no notion of scope:
//
//	while a do                      f = call open
//	  local f <close> = open()      markclose f
//	  if b then break end           if b: close f; keep f; jump exit
//	end                             close f; keep f; jump top
//
// A keep does nothing. It tells a back end that frees at scope exit how long a
// variable lasts. The way out that an error takes is left to the back end.

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
)

// scoped is a variable in scope, which needs attention when the scope ends.
type scoped struct {
	level  int       // as frontend.Binding.Level
	keep   *ir.Value // nil for a loop's hidden value
	closes *ir.Value // the value to close, if any
}

func (b *builder) markClose(value *ir.Value, name string) *ir.Value {
	b.emit(ir.OpMarkClose, value).Names = []ir.Name{{Kind: "local", Text: name}}
	return value
}

// leave emits the end of the variables in scope from the given index on, for one way out.
func (b *builder) leave(depth int) {
	for _, entry := range slices.Backward(b.scope[depth:]) {
		if entry.closes != nil {
			b.emit(ir.OpClose, entry.closes)
		}
	}
	b.keep(b.scope[depth:])
}

func (b *builder) keep(entries []scoped) {
	if b.block == nil || len(entries) == 0 {
		return
	}
	start := b.operands.Len()
	for _, entry := range entries {
		if entry.keep != nil {
			b.operands.Add(entry.keep)
		}
	}
	if b.operands.Len() > start {
		b.emit(ir.OpKeep).Args = b.operands.Close(start)
	}
}

// endScope leaves the variables from the given index on, and forgets them.
func (b *builder) endScope(depth int) {
	b.leave(depth)
	b.scope = b.scope[:depth]
}
