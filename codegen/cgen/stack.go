package cgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/neap-lua/neap/lower/ir"
)

// freeStack is the room that a passed test of the stack leaves for generated code.
const freeStack = 8 << 10

// stackNeed bounds the bytes of stack that a function takes before the next test of it.
func (p *program) stackNeed(f *ir.Function) int {
	if _, seen := p.needs[f]; !seen {
		p.needs[f] = frameSize(f)
		deepest := 0
		for _, in := range f.Instrs() {
			if callee := in.Callee; callee != nil && callee.Recursive {
				deepest = max(deepest, frameSize(callee))
			} else if callee != nil {
				deepest = max(deepest, p.stackNeed(callee))
			}
		}
		p.needs[f] += deepest
	}
	return p.needs[f]
}

// frameSize allows for a C compiler that gives each variable a place of its own.
func frameSize(f *ir.Function) int {
	values, contexts, hot := len(f.Params)+16+len(definedIn(f.Blocks)), 0, 0
	for block, in := range f.Instrs() {
		if in.Op == ir.OpClosure && in.Function.Storage == ir.OnStack || in.Op == ir.OpNewCell {
			contexts += len(in.Args) + 1
		}
		if f.Speculated && !block.Once {
			hot++
		}
	}
	return 24 * (min(values, 2*largeFunction+2*hot) + contexts)
}

func (p *program) stackTest(f *ir.Function) int { return max(0, p.stackNeed(f)-freeStack) }

func mayRunLua(f *ir.Function) bool {
	for _, in := range f.Instrs() {
		if isSite(in) {
			return true
		}
	}
	return false
}

// onNewStack writes what a recursive body calls when the stack is low: itself again, by
// way of the runtime and its thunk.
func (u *unit) onNewStack(f *ir.Function) {
	name := u.names.function(f)
	var args, owned []string
	for _, param := range f.Params {
		if args = append(args, u.boxed(param)); param.Owned {
			owned = append(owned, u.boxed(param))
		}
	}
	extra := "0, NULL"
	if f.Varargs != nil {
		extra = "extra_count, extra"
	}
	u.printf("static RT_COLD RT_NOINLINE %s {\n    Value args[%d] = {%s};\n", signatureOf(f, name+"_deeper"), len(args)+1,
		strings.Join(slices.Concat(args, []string{"rt_nil()"}), ", "))
	results := fmt.Sprintf("rt_call_deeper(%d, %s, %d, args, %s, %s)", u.stackTest(f), u.self(f), len(args), extra, pack(owned))
	if f.ReturnsPack {
		u.printf("    return %s;\n}\n", results)
		return
	}
	u.printf("    Value results[%d];\n    rt_take_slow(%s, %d, results);\n", len(f.Returns)+1, results, len(f.Returns))
	u.returnFrom(f, "results")
	u.printf("}\n")
}
