package optimise

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
)

// removeUnmadeFunctions drops the functions of which no closure is ever made.
func removeUnmadeFunctions(p *Program) {
	made := map[*ir.Function]bool{}
	var pending []*ir.Function
	add := func(f *ir.Function) {
		if f != nil && !made[f] {
			made[f] = true
			pending = append(pending, f)
		}
	}
	for _, chunk := range p.Chunks() {
		add(chunk.Functions[0])
	}
	for len(pending) > 0 {
		f := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		eachMentionedFunction(f, add)
	}
	for _, chunk := range p.Chunks() {
		chunk.Functions = slices.DeleteFunc(chunk.Functions, func(f *ir.Function) bool { return !made[f] })
	}
}

// eachMentionedFunction visits the functions of which f makes or names a closure, and nil.
func eachMentionedFunction(f *ir.Function, visit func(*ir.Function)) {
	for _, in := range f.Instrs() {
		visit(in.Function)
	}
	f.MapUses(func(value *ir.Value) *ir.Value {
		if value.Const != nil {
			visit(value.Const.Function)
		}
		return value
	})
}
