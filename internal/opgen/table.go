package opgen

import "slices"

// An opcode is one row of the instruction set.
//
// An instruction is one word, and a further word for each operand that may be large:
//
//	byte   0        1   2   3
//	     | opcode | A | B | C |  | word 1 |  | word 2 |  ...
//
// Effects are written in this notation:
//
//	R[x]  register x of the running function    K[x]  its constant x
//	U[x]  the content of its upvalue x          F     the field name in the instruction
//	W     the window: consecutive registers above all that stay live
//	...   a pack: the values from the end of the window to the top of the stack
type opcode struct {
	name     string
	operands []string // the names of bytecode.Role constants: the bytes A, B and C, then whole words
	effect   string
	flags    []string // the names of bytecode.Flag constants
	room     int      // how many registers of W it needs, whatever it reads and writes

	operator *operator // set for the opcodes whose code is generated
	form     form
	sense    bool // for a comparison that branches: the outcome that jumps
}

// The roles that an operand can have; see bytecode.Role.
const (
	source       = "Source"
	target       = "Target"
	update       = "Update"
	constant     = "Constant"
	immediate    = "Immediate"
	upvalue      = "Upvalue"
	count        = "Count"
	wanted       = "Wanted"
	farSource    = "FarSource"
	farTarget    = "FarTarget"
	wideConstant = "WideConstant"
	wideWanted   = "WideWanted"
	field        = "Field"
	layout       = "Layout"
	data         = "Data"
	child        = "Child"
	firstKey     = "FirstKey"
	window       = "Window"
	offset       = "Offset"
	list         = "List"
	cells        = "Cells"
)

// The flags that an opcode can have; see bytecode.Flag.
const (
	ends    = "Ends"
	spreads = "Spreads"
)

// A form says where a binary operator finds its operands.
type form struct{ suffix, left, right string }

var (
	registers      = form{"", source, source}
	rightConstant  = form{"RK", source, constant}
	leftConstant   = form{"KR", constant, source}
	rightImmediate = form{"RI", source, immediate}
)

// An operator is a binary operator of Lua, with the cases that the loop does itself.
type operator struct {
	name     string // the same as in ir.Op and machine.Event
	symbol   string
	integers rule // nil if integers are converted to floats
	floats   rule // nil if floats take the slow path
	small    bool // has a form with an immediate operand
}

var arithmetic = []*operator{
	{name: "Add", symbol: "+", integers: infix("+"), floats: infix("+"), small: true},
	{name: "Sub", symbol: "-", integers: infix("-"), floats: infix("-"), small: true},
	{name: "Mul", symbol: "*", integers: infix("*"), floats: infix("*")},
	{name: "Div", symbol: "/", floats: infix("/")},
	{name: "FloorDiv", symbol: "//", integers: flooredQuotient},
	{name: "Mod", symbol: "%", integers: flooredRemainder},
	{name: "Pow", symbol: "^", floats: square},
	{name: "BitAnd", symbol: "&", integers: infix("&")},
	{name: "BitOr", symbol: "|", integers: infix("|")},
	{name: "BitXor", symbol: "~", integers: infix("^")},
	{name: "ShiftLeft", symbol: "<<", integers: shift("<<")},
	{name: "ShiftRight", symbol: ">>", integers: shift(">>")},
}

var comparisons = []*operator{
	{name: "Less", symbol: "<"},
	{name: "LessEqual", symbol: "<="},
}

func op(name, effect string, operands ...string) opcode {
	return opcode{name: name, effect: effect, operands: operands}
}

func (o opcode) with(flags ...string) opcode {
	o.flags = flags
	return o
}

func (o opcode) needing(room int) opcode {
	o.room = room
	return o
}

// written lists the opcodes whose cases are written out in the loop's templates.
var written = []opcode{
	op("Move", "R[A] = R[B]", target, source),
	op("MoveFar", "R[word 1] = R[word 2]", farTarget, farSource),
	op("Load", "R[A] = K[word]", target, wideConstant),

	op("Negate", "R[A] = -R[B]", target, source),
	op("BitNot", "R[A] = ~R[B]", target, source),
	op("Not", "R[A] = not R[B]", target, source),
	op("Length", "R[A] = #R[B]", target, source),
	op("Concat", "R[A] = the B listed values, joined", target, count, list),
	op("Equal", "R[A] = R[B] == R[C]", target, source, source),

	op("Get", "R[A] = R[B][R[C]]", target, source, source),
	op("GetUpvalueKey", "R[A] = U[B][R[C]]", target, upvalue, source),
	op("GetItem", "R[A] = R[B][C]", target, source, immediate),
	op("GetField", "R[A] = R[B].F", target, source, field),
	op("GetUpvalueField", "R[A] = U[B].F", target, upvalue, field),
	op("Method", "R[A], R[C] = R[B].F, R[B]", target, source, target, field),
	op("Set", "R[A][R[B]] = R[C]", source, source, source),
	op("SetK", "R[A][R[B]] = K[C]", source, source, constant),
	op("SetItem", "R[A][B] = R[C]", source, immediate, source),
	op("SetField", "R[A].F = R[B]", source, source, field),
	op("SetFieldK", "R[A].F = K[B]", source, constant, field),

	op("NewTable", "R[A] = a table with Layouts[word] and the B listed values", target, count, layout, list),
	op("DataTable", "R[A] = a table built from Data[word]", target, data),
	op("InitField", "R[A][R[B]] = R[C], as in a constructor", source, source, source),
	op("InitItems", "R[A][word], R[A][word+1]... = the B listed values", source, count, firstKey, list),
	op("InitPack", "R[A][word], R[A][word+1]... = the B values of W, ...", source, count, firstKey, window).with(spreads),

	op("NewCell", "R[A] = a cell that holds R[B]", target, source),
	op("GetCell", "R[A] = the content of cell R[B]", target, source),
	op("SetCell", "the content of cell R[A] = R[B]", source, source),
	op("GetUpvalue", "R[A] = U[B]", target, upvalue),
	op("SetUpvalue", "U[A] = R[B]", upvalue, source),
	op("Closure", "R[A] = a closure of Children[word] over the B listed cells", target, count, child, cells),

	op("Call", "B results in W = W[0](W[1] to W[A-1])", count, wanted, window),
	op("CallOne", "R[A] = W[0](W[1] to W[B-1])", target, count, window),
	op("CallOneSpread", "R[A] = W[0](W[1] to W[B-1], ...)", target, count, window).with(spreads),
	op("CallSpread", "B results in W = W[0](W[1] to W[A-1], ...)", count, wanted, window).with(spreads),
	op("TailCall", "return W[0](W[1] to W[A-1])", count, window).with(ends),
	op("TailCallSpread", "return W[0](W[1] to W[A-1], ...)", count, window).with(ends, spreads),
	op("ReturnNone", "return").with(ends),
	op("ReturnOne", "return R[A]", source).with(ends),
	op("ReturnOneK", "return K[A]", constant).with(ends),
	op("Return", "return the A values of W", count, window).with(ends),
	op("ReturnSpread", "return the A values of W, ...", count, window).with(ends, spreads),
	op("Varargs", "A results in W = the extra arguments", wanted, window),
	op("FirstVararg", "R[A] = the first extra argument", target),
	op("MarkClose", "R[A] is to be closed, unless it is false or nil", source),
	op("Close", "close R[A], unless it is false or nil", source),
	op("CloseUnderPack", "as Close, while a pack ends at the top of the stack", source),

	op("Jump", "jump forward", offset).with(ends),
	op("Loop", "jump backward", offset).with(ends),
	op("JumpIf", "jump if R[A] is neither false nor nil", source, offset),
	op("JumpUnless", "jump if R[A] is false or nil", source, offset),
	op("JumpIfNil", "jump if R[A] == nil", source, offset),
	op("JumpUnlessNil", "jump unless R[A] == nil", source, offset),
	op("JumpIfEqual", "jump if R[A] == R[B]", source, source, offset),
	op("JumpUnlessEqual", "jump unless R[A] == R[B]", source, source, offset),
	op("JumpIfEqualRK", "jump if R[A] == K[B]", source, constant, offset),
	op("JumpUnlessEqualRK", "jump unless R[A] == K[B]", source, constant, offset),

	op("ForPrepare", "check index R[A], limit R[B] and step R[C]; jump if the loop is empty", update, update, update, offset),
	op("ForStep", "R[A] += R[C] and jump, unless that would pass the limit R[B]", update, source, source, offset),
	op("Iterate", "(word 1) results in W = R[A](R[B], R[C])", source, source, source, wideWanted, window).needing(3),
	op("IterateLoop", "if R[B] ~= nil then R[A] = R[B] and jump", target, source, offset),
}

// opcodes returns the whole instruction set, in the order of its numbers.
func opcodes() []opcode {
	all := slices.Clone(written)
	for _, operator := range arithmetic {
		forms := []form{registers, rightConstant, leftConstant}
		if operator.small {
			forms = append(forms, rightImmediate)
		}
		for _, form := range forms {
			all = append(all, operator.computing(form))
		}
	}
	for _, operator := range comparisons {
		all = append(all, operator.computing(registers))
		for _, form := range []form{registers, rightConstant, leftConstant} {
			all = append(all, operator.branching(form, true), operator.branching(form, false))
		}
	}
	return all
}

func (o *operator) computing(form form) opcode {
	return opcode{
		name: o.name + form.suffix, operands: []string{target, form.left, form.right},
		effect: "R[A] = " + o.notation(form, "B", "C"), operator: o, form: form,
	}
}

func (o *operator) branching(form form, sense bool) opcode {
	name, effect := "JumpUnless", "jump unless "
	if sense {
		name, effect = "JumpIf", "jump if "
	}
	return opcode{
		name: name + o.name + form.suffix, operands: []string{form.left, form.right, offset},
		effect: effect + o.notation(form, "A", "B"), operator: o, form: form, sense: sense,
	}
}

func (o *operator) notation(form form, left, right string) string {
	spell := func(role, letter string) string {
		return map[string]string{source: "R[" + letter + "]", constant: "K[" + letter + "]", immediate: letter}[role]
	}
	return spell(form.left, left) + " " + o.symbol + " " + spell(form.right, right)
}

func (o opcode) branches() bool { return slices.Contains(o.operands, offset) }
