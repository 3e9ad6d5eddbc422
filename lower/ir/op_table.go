package ir

import "math"

// span bounds a number of operands.
type span struct{ fewest, most int }

func (s span) allows(count int) bool { return s.fewest <= count && count <= s.most }

var (
	none, one, two, three = span{0, 0}, span{1, 1}, span{2, 2}, span{3, 3}
	some, many            = span{1, math.MaxInt}, span{0, math.MaxInt}
)

// role is what an operation does, whatever its operands are.
type role uint8

const (
	acts     role = iota // may have an effect, or raise
	computes             // only gives its results
	endsBlock
)

// ops has the facts about each operation, which the printer, the verifier and the passes read.
var ops = [opCount]struct {
	name          string // of an operator, that of its metamethod too
	args, results span
	role          role
}{
	OpMove:        {"move", one, one, acts},
	OpAdd:         {"add", two, one, acts},
	OpSub:         {"sub", two, one, acts},
	OpMul:         {"mul", two, one, acts},
	OpDiv:         {"div", two, one, acts},
	OpFloorDiv:    {"idiv", two, one, acts},
	OpMod:         {"mod", two, one, acts},
	OpPow:         {"pow", two, one, acts},
	OpBitAnd:      {"band", two, one, acts},
	OpBitOr:       {"bor", two, one, acts},
	OpBitXor:      {"bxor", two, one, acts},
	OpShiftLeft:   {"shl", two, one, acts},
	OpShiftRight:  {"shr", two, one, acts},
	OpNegate:      {"unm", one, one, acts},
	OpBitNot:      {"bnot", one, one, acts},
	OpNot:         {"not", one, one, computes},
	OpLength:      {"len", one, one, acts},
	OpConcat:      {"concat", span{2, MaxGroup}, one, acts},
	OpEqual:       {"eq", two, one, acts},
	OpLess:        {"lt", two, one, acts},
	OpLessEqual:   {"le", two, one, acts},
	OpGlobals:     {"globals", none, one, computes},
	OpGet:         {"get", two, one, acts},
	OpMethod:      {"method", two, one, acts},
	OpSet:         {"set", three, none, acts},
	OpNewTable:    {"newtable", span{0, MaxGroup}, one, computes},
	OpDataTable:   {"datatable", none, one, acts},
	OpInitField:   {"initfield", three, none, acts},
	OpInitItems:   {"inititems", some, none, acts},
	OpNewCell:     {"newcell", one, one, computes},
	OpCellGet:     {"cellget", one, one, computes},
	OpCellSet:     {"cellset", two, none, acts},
	OpClosure:     {"closure", many, one, computes},
	OpCapture:     {"capture", one, one, computes},
	OpCall:        {"call", some, many, acts},
	OpUnpack:      {"unpack", one, many, computes},
	OpForPrepare:  {"forprepare", three, span{4, 5}, acts}, // the native passes drop the last result, here and below
	OpForStep:     {"forstep", three, span{2, 3}, computes},
	OpIterate:     {"iterate", three, some, acts},
	OpMarkClose:   {"markclose", one, none, acts},
	OpClose:       {"close", one, none, acts},
	OpKeep:        {"keep", many, none, acts},
	OpJump:        {"jump", none, none, endsBlock},
	OpBranch:      {"branch", one, none, endsBlock},
	OpReturn:      {"return", many, none, endsBlock},
	OpTailCall:    {"tailcall", some, none, endsBlock},
	OpIsType:      {"istype", one, one, computes},
	OpNarrow:      {"narrow", one, one, computes},
	OpIsFunction:  {"isfunction", one, one, computes},
	OpStaticGet:   {"staticget", none, one, computes},
	OpStaticSet:   {"staticset", one, none, acts},
	OpCaptureSet:  {"captureset", two, none, acts},
	OpPrimitive:   {"primitive", many, many, acts},
	OpPack:        {"pack", many, one, computes},
	OpUnreachable: {"unreachable", none, none, endsBlock},
	OpRetain:      {"retain", one, none, acts},
	OpRelease:     {"release", one, none, acts},
}

func (op Op) String() string { return ops[op].name }

// OnlyComputes reports whether the operation does nothing but give its results.
func (op Op) OnlyComputes() bool { return ops[op].role == computes }

// IsTerminator reports whether the operation ends a block.
func (op Op) IsTerminator() bool { return ops[op].role == endsBlock }
