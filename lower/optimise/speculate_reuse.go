package optimise

import (
	"maps"
	"slices"

	"github.com/neap-lua/neap/lower/ir"
)

// The fast copy runs no Lua code between its calls, so it knows what may change a value
// that it has read. It reuses such values, and reads those that a loop does not change
// before the loop:
//
//	for i = 1, n do                       local row = self.rows[y]
//	  sum = sum + self.rows[y][i]         for i = 1, n do sum = sum + row[i] end
//	end

// expression identifies a computation by its operation and operands.
type expression struct {
	op       ir.Op
	operands [2]operand
	index    int
	variable *ir.Variable
}

// operand is a value or a constant, so that equal constants compare equal.
type operand struct {
	value    *ir.Value
	constant ir.Constant
}

// maxAvailable bounds the expressions that are remembered at one point.
const maxAvailable = 48

// expressionOf describes an instruction whose result depends only on its operands and on the heap.
func expressionOf(in *ir.Instr) (expression, bool) {
	e := expression{op: in.Op}
	switch in.Op {
	case ir.OpMethod:
		e.op = ir.OpGet
	case ir.OpCapture, ir.OpStaticGet, ir.OpCellGet:
		e.index, e.variable = in.Index, in.Variable
	case ir.OpGlobals, ir.OpGet, ir.OpAdd, ir.OpSub, ir.OpMul:
	default:
		return e, false
	}
	for i, arg := range in.Args {
		if arg.Const == nil {
			e.operands[i].value = arg
		} else if e.operands[i].constant = *arg.Const; arg.Type == ir.TypeFloat {
			return e, false // 0.0 equals -0.0
		}
	}
	return e, true
}

// process emits the fast form of an instruction, or else the instruction itself.
func (s *speculator) process(in *ir.Instr) {
	e, isReusable := expressionOf(in)
	isReusable = isReusable && !slices.ContainsFunc(in.Args, func(arg *ir.Value) bool { return s.virtuals[arg] != nil })
	if earlier := s.available[e]; isReusable && earlier != nil {
		s.assign(in.Result(), earlier)
		return
	}
	before := s.checkpoint
	if !s.specialise(in) {
		s.keep(in)
	}
	if isReusable && s.checkpoint == before && len(s.available) < maxAvailable {
		s.available[e] = s.resolved(in.Result())
	}
}

func (s *speculator) hasRead(object, key *ir.Value) bool {
	e, _ := expressionOf(&ir.Instr{Op: ir.OpGet, Args: []*ir.Value{object, key}})
	return s.available[e] != nil
}

// didStore is didEffect for a store that runs no Lua code, and changes only what is chosen.
func (s *speculator) didStore(changes func(expression, *ir.Value) bool) {
	available := s.available
	s.didEffect()
	maps.DeleteFunc(available, changes)
	s.available = available
}

// didSet notes a store under a key. If it overwrote nothing counted, what is counted stays valid.
func (s *speculator) didSet(key *ir.Value, isScalar bool) {
	name, isNamed := key.ShortString()
	s.didStore(func(e expression, value *ir.Value) bool {
		read := e.operands[1]
		switch {
		case e.op != ir.OpGet:
			return false
		case read.value == nil && read.constant.Kind == ir.ConstString && (isNamed || s.typeOf(key) == ir.TypeInt):
			return isNamed && read.constant.Text == name
		case isNamed && (read.value == nil || s.typeOf(read.value) == ir.TypeInt):
			return false
		default:
			return isNamed || !isScalar || !s.typeOf(value).Is(ir.TypeTable|ir.TypeString)
		}
	})
}

func (s *speculator) setVariable(in *ir.Instr) {
	s.realise(in.Args...)
	s.append(in)
	s.didStore(func(e expression, _ *ir.Value) bool { return mayAssign(in, e) })
	read := in.Clone()
	read.Op = map[ir.Op]ir.Op{ir.OpCellSet: ir.OpCellGet, ir.OpStaticSet: ir.OpStaticGet, ir.OpCaptureSet: ir.OpCapture}[in.Op]
	value := read.Args[len(read.Args)-1]
	if read.Args = read.Args[:len(read.Args)-1]; !s.typeOf(value).May(ir.TypeCounted) {
		e, _ := expressionOf(read)
		s.available[e] = value
	}
}

// mayAssign reports whether a store to a variable may change an expression.
func mayAssign(store *ir.Instr, e expression) bool {
	switch store.Op {
	case ir.OpStaticSet:
		return e.op == ir.OpStaticGet && e.index == store.Index
	case ir.OpCaptureSet:
		return e.op == ir.OpCapture && e.variable == store.Variable
	case ir.OpCellSet: // the debug library can join the cells of two variables
		return e.op == ir.OpCellGet && (e.variable == store.Variable || isJoinable(store.Variable))
	default:
		return false
	}
}

func isJoinable(variable *ir.Variable) bool {
	return variable.Owner == nil || variable.Owner.Chunk.SharedUpvalues
}

// invariants returns the reads, and the arithmetic for their keys, that every round of
// an innermost loop makes with the same outcome.
func invariants(p *Program, loop ir.Loop, always []*ir.Block) []*ir.Instr {
	inside := map[*ir.Value]bool{}
	var stores []*ir.Instr
	for _, block := range loop.Blocks {
		for _, param := range block.Params {
			inside[param] = true
		}
		for _, in := range block.Instrs {
			for _, result := range in.Results {
				inside[result] = true
			}
			switch {
			case block.Cold:
			case mayRunLua(p, in), block != loop.Header && slices.ContainsFunc(block.Succs, func(edge ir.Edge) bool {
				return edge.To.ID <= block.ID && edge.To != loop.Header
			}):
				return nil
			case len(in.Results) == 0 && len(in.Args) > 0 && in.Op != ir.OpKeep:
				stores = append(stores, in)
			}
		}
	}
	var found []*ir.Instr
	for _, block := range always {
		for _, in := range block.Instrs {
			e, isReusable := expressionOf(in)
			if isReusable && hasFastForm(in) && !slices.ContainsFunc(in.Args, func(arg *ir.Value) bool { return inside[arg] }) &&
				!slices.ContainsFunc(stores, func(store *ir.Instr) bool { return isLikelyToChange(store, in, e) }) {
				found, inside[in.Result()] = append(found, in), false
			}
		}
	}
	return withoutIdleArithmetic(found)
}

func hasFastForm(in *ir.Instr) bool {
	if in.Op == ir.OpMethod && !in.Overloaded {
		_, isNamed := constantKey(in)
		return isNamed
	}
	return isRemovable(in) || demand(in, 0, provenType) != 0 && (in.Op == ir.OpGet || demand(in, 1, provenType) != 0)
}

// mayRunLua reports whether the fast copy of a loop is likely to run Lua code for an
// instruction. One that allocates brings a safepoint, where finalizers run.
func mayRunLua(p *Program, in *ir.Instr) bool {
	switch in.Op {
	case ir.OpCall, ir.OpTailCall, ir.OpIterate:
		name := builtinName(in.Args[0])
		return intrinsicsOf(name) == nil && name != "base_assert" || p.WatchesLifetimes && name == "string_sub"
	case ir.OpNewTable, ir.OpClosure, ir.OpNewCell, ir.OpPack:
		return p.WatchesLifetimes
	case ir.OpConcat, ir.OpDataTable, ir.OpInitItems, ir.OpInitField, ir.OpMarkClose:
		return true
	default:
		return in.Overloaded || in.Primitive == pacePrimitive
	}
}

func isLikelyToChange(store, read *ir.Instr, e expression) bool {
	if e.op != ir.OpGet || store.Op != ir.OpSet && store.Op != ir.OpCall {
		return mayAssign(store, e)
	}
	readName, readsName := constantKey(read)
	name, storesName := constantKey(store)
	switch {
	case store.Op == ir.OpCall:
		return !readsName
	case storesName:
		return readsName && name == readName
	case readsName:
		return likelyTypes(store.Args[1], store.Args[1].Type) != ir.TypeInt
	default:
		return !store.Scalars || likelyTypes(read.Result(), read.Result().Type) != ir.TypeTable
	}
}

// withoutIdleArithmetic keeps the table reads and what they need; the C compiler moves the rest.
func withoutIdleArithmetic(instrs []*ir.Instr) []*ir.Instr {
	const most = 32
	needed := map[*ir.Value]bool{}
	var kept []*ir.Instr
	for _, in := range slices.Backward(instrs[:min(len(instrs), most)]) {
		isLoad := in.Op != ir.OpAdd && in.Op != ir.OpSub && in.Op != ir.OpMul
		if needed[in.Result()] || isLoad && (in.Op == ir.OpGet || in.Op == ir.OpMethod || in.Result().Type&(in.Result().Type-1) != 0) {
			kept = append(kept, in)
			for _, arg := range in.Args {
				needed[arg] = true
			}
		}
	}
	slices.Reverse(kept)
	return kept
}

// hoisted is an invariant of a loop, as every way to the loop's top computes it.
type hoisted struct {
	source *ir.Instr
	value  *ir.Value // has its result throughout the loop
	types  ir.Type
}

// withOperands returns a copy of an instruction with some of its operands replaced.
func (s *speculator) withOperands(in *ir.Instr, replaced substitution) *ir.Instr {
	in = in.Clone()
	for i, arg := range in.Args {
		in.Args[i] = s.resolved(replaced.of(arg))
	}
	return in
}

// hoist computes a loop's invariants on the way to its top.
func (s *speculator) hoist(h *header, otherwise *ir.Block) {
	at, computed := s.at, substitution{}
	s.checkpoint = &checkpoint{exit: otherwise}
	for _, invariant := range h.invariants {
		in := s.withOperands(invariant.source, computed)
		s.at, in.Results[0] = invariant.source, twin(s.f, invariant.value)
		if computed[invariant.source.Result()] = in.Result(); !invariant.types.May(ir.TypeNil) {
			s.plan.soon[in.Result()] = invariant.types
		}
		e, _ := expressionOf(in)
		if earlier := s.available[e]; earlier != nil {
			s.assign(in.Result(), earlier)
		} else if isRemovable(in) {
			s.appendTyped(in)
		} else if !s.specialise(in) {
			s.require(ir.Bool(false))
			s.assign(in.Result(), ir.Nil())
		}
		s.requireType(s.resolved(in.Result()), invariant.types)
		s.available[e] = s.resolved(in.Result())
	}
	values := make([]*ir.Value, len(h.invariants))
	for i, invariant := range h.invariants {
		values[i] = s.value(ir.TypeAny)
		s.move(values[i], s.resolved(computed[invariant.source.Result()]))
	}
	for i, invariant := range h.invariants {
		s.move(invariant.value, values[i])
	}
	s.at = at
}

// knowInvariants makes a loop's invariants available at its top.
func (s *speculator) knowInvariants(h *header) {
	computed := substitution{}
	for _, invariant := range h.invariants {
		e, _ := expressionOf(s.withOperands(invariant.source, computed))
		if s.available[e] == nil {
			s.available[e], s.types[invariant.value] = invariant.value, invariant.types
		}
		computed[invariant.source.Result()] = s.available[e]
	}
}
