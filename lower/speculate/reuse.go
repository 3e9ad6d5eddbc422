package speculate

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
	s.Append(in)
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
