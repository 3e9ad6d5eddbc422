package optimise

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/ssa"
)

// LoopSelfCalls turns a function's tail calls of itself into a loop.
//
//	local function gcd(a, b)            local function gcd(a, b)
//	  if b == 0 then return a end         ::again:: if b == 0 then return a end
//	  return gcd(b, a % b)                a, b = b, a % b; goto again
//	end                                 end
func LoopSelfCalls(p *Program) {
	for _, f := range p.Functions() {
		var calls []*ir.Block
		for _, block := range f.Blocks {
			if last := block.Terminator(); last.Op == ir.OpTailCall && !last.Spread && isSelf(f, last.Args[0]) {
				calls = append(calls, block)
			}
		}
		if len(calls) == 0 || f.Varargs != nil || p.ReadsItsStack {
			continue
		}
		header, entry := f.Blocks[0], f.NewBlock()
		header.Params, f.Params = f.Params, ssa.Twins(f, f.Params)
		(&ssa.Emitter{Func: f, Block: entry, At: header.Instrs[0]}).Jump(header, slices.Clone(f.Params)...)
		f.Blocks[0], f.Blocks[entry.ID] = entry, header
		for _, block := range calls {
			call := block.Terminator()
			block.Instrs = block.Instrs[:len(block.Instrs)-1]
			args := ssa.Padded(call.Args[1:], len(f.Params))
			for i, arg := range args {
				if variable := header.Params[i].Variable; variable != nil && arg != header.Params[i] {
					variable.Reassigned = true
				}
			}
			(&ssa.Emitter{Func: f, Block: block, At: call}).Jump(header, args...)
		}
		f.Order()
		ssa.RemoveRedundantParams(f)
	}
}

func isSelf(f *ir.Function, value *ir.Value) bool {
	return value == f.Self || value.Const != nil && value.Const.Function == f
}

// KeepFrames turns a tail call into an ordinary call and a return, if the tail calls that
// can follow it are all known and come to an end. Its arguments may then be on the stack.
func KeepFrames(p *Program) {
	ends := map[*ir.Function]bool{}
	var comesToAnEnd func(call *ir.Instr) bool
	comesToAnEnd = func(call *ir.Instr) bool {
		callee := provenCallee(call)
		if callee == nil {
			return call.Args[0].Const != nil && call.Args[0].Const.Kind == ir.ConstBuiltin
		}
		if _, seen := ends[callee]; !seen {
			ends[callee] = false // while it is being looked at, reaching it closes a cycle
			ends[callee] = !slices.ContainsFunc(callee.Blocks, func(block *ir.Block) bool {
				return block.Terminator().Op == ir.OpTailCall && !comesToAnEnd(block.Terminator())
			})
		}
		return ends[callee]
	}
	for _, f := range p.Functions() {
		for _, block := range f.Blocks {
			if call := block.Terminator(); call.Op == ir.OpTailCall && comesToAnEnd(call) {
				e := &ssa.Emitter{Func: f, Block: block, At: call}
				call.Op, call.Tail, call.Open, call.Results = ir.OpCall, true, true, []*ir.Value{e.Value(ir.TypeAny | ir.TypePack)}
				e.Effect(ir.OpReturn, call.Result()).Spread = true
			}
		}
	}
}
