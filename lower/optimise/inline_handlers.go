package optimise

import (
	"slices"

	"github.com/neap-lua/neap/lower/guess"
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
	"github.com/neap-lua/neap/lower/ssa"
)

// callHandler turns an instruction into a call of the metamethod that it is likely to meet,
// which can then be inlined. The instruction stays for when no function is due:
//
//	size = shape.size    becomes    handler = metatable of shape, "__index"
//	                                if shape lacks "size" and handler is a function then
//	                                  size = handler(shape, "size")
//	                                else size = shape.size end
func (n *inliner) callHandler(e *ssa.Emitter, in *ir.Instr) bool {
	// A recursion through metamethods overflows with a message of its own, which a direct call loses.
	if len(in.Handler.Functions) != 1 || in.Handler.Vague || n.cycles[in.Handler.Functions[0]] == n.cycles[n.f] {
		return false
	}
	join, general := n.newJoin(e, in), e.NewBlock()
	general.Cold = !in.Sometimes
	requireHandlerIsDue(e, in, general)
	handler := e.Primitive(primitive.Handler, ir.TypeAny, in.Args[in.HandlerOwner])
	handler.Keys, handler.Result().Guess = []string{guess.Event(in.Op)}, in.Handler
	e.OptionalGuard(e.IsType(handler.Result(), ir.TypeFunction), general)
	call := handlerCall(e, in, handler.Result())
	if e.At = call; !n.expand(e, call) {
		e.Append(call)
	}
	if in.Op.IsComparison() {
		e.Append(in.Derive(ir.OpNot, slices.Clone(in.Results), e.Compute(ir.OpNot, ir.TypeBool, call.Result()).Result()))
	}
	if join != nil {
		e.Jump(join)
	}
	e.Block, in.Hint, in.Tried = general, ir.Hint{}, true
	n.finishArm(e, in, join)
	n.finish(e, join)
	return true
}

// requireHandlerIsDue leaves unless the instruction would call the metamethod of its HandlerOwner, if that has one.
func requireHandlerIsDue(e *ssa.Emitter, in *ir.Instr, otherwise *ir.Block) {
	switch {
	case in.Op == ir.OpGet || in.Op == ir.OpMethod || in.Op == ir.OpSet:
		e.OptionalGuard(e.Primitive(primitive.LacksKey, ir.TypeBool, in.Args[0], in.Args[1]).Result(), otherwise)
	case in.Op == ir.OpEqual:
		e.OptionalGuard(e.IsType(in.Args[1], ir.TypeTable), otherwise)
		isSame := e.Primitive(primitive.IsSame, ir.TypeBool, in.Args[0], in.Args[1]).Result()
		e.OptionalGuard(e.IsType(isSame, ir.TypeFalse), otherwise)
	case in.HandlerOwner > 0:
		e.OptionalGuard(e.Primitive("rt_is_plain_number", ir.TypeBool, in.Args[0]).Result(), otherwise)
	}
}

func handlerCall(e *ssa.Emitter, in *ir.Instr, handler *ir.Value) *ir.Instr {
	if in.IsCall() {
		call := in.Clone()
		call.Args, call.Hint = slices.Insert(call.Args, 0, handler), ir.Hint{}
		return call
	}
	call := in.Derive(ir.OpCall, slices.Clone(in.Results), slices.Concat([]*ir.Value{handler}, in.Args)...)
	call.Names = []ir.Name{{Kind: "metamethod", Text: guess.Event(in.Op)[len("__"):]}}
	switch {
	case len(in.Args) == 1:
		call.Args = append(call.Args, in.Args[0])
	case in.Op.IsComparison():
		call.Results[0] = e.Value(ir.TypeAny)
	}
	return call
}
