package ir

// ConstantKind is the type of a Constant.
type ConstantKind uint8

// The kinds of constant.
const (
	ConstNil ConstantKind = iota
	ConstFalse
	ConstTrue
	ConstInt
	ConstFloat
	ConstString
	ConstBuiltin // a library function, named by its C symbol in Text; native code only
	ConstClosure // the one closure of Function, which captures nothing; native code only
)

// MaxShortString is the length in bytes up to which strings are interned.
const MaxShortString = 40

// Constant is a Lua value known at compile time.
type Constant struct {
	Kind  ConstantKind
	Int   int64
	Float float64
	Text  string

	Function *Function
}

// TableData is a table constructor that holds only constants and other such
// constructors. Fields are stored first, in order, then Items from index 1.
type TableData struct {
	Fields []DataField
	Items  []Datum
}

// DataField is one keyed field of a TableData. Its key is neither nil nor NaN.
type DataField struct {
	Key   Constant
	Value Datum
}

// Datum is a nested table if Table is set, and otherwise a constant.
type Datum struct {
	Const Constant
	Table *TableData
}

// Const returns an operand for a constant.
func Const(c Constant) *Value { return &Value{ID: -1, Const: &c, Type: c.Type(), Known: c.Function} }

// Nil returns the constant nil.
func Nil() *Value { return Const(Constant{}) }

// Bool returns a boolean constant.
func Bool(b bool) *Value {
	if b {
		return Const(Constant{Kind: ConstTrue})
	}
	return Const(Constant{Kind: ConstFalse})
}

// Int returns an integer constant.
func Int(i int64) *Value { return Const(Constant{Kind: ConstInt, Int: i}) }

// Float returns a float constant.
func Float(f float64) *Value { return Const(Constant{Kind: ConstFloat, Float: f}) }

// String returns a string constant.
func String(s string) *Value { return Const(Constant{Kind: ConstString, Text: s}) }

// Type returns the constant's type.
func (c Constant) Type() Type {
	return [...]Type{TypeNil, TypeFalse, TypeTrue, TypeInt, TypeFloat, TypeString, TypeLightFunction, TypeLightFunction}[c.Kind]
}

// ShortString returns the text of a constant that is an interned string.
func (v *Value) ShortString() (string, bool) {
	if v.Const == nil || v.Const.Kind != ConstString || len(v.Const.Text) > MaxShortString {
		return "", false
	}
	return v.Const.Text, true
}

// Same reports whether two operands are one value, or constants that cannot be told apart.
func Same(a, b *Value) bool {
	// Floats are left out, since 0.0 equals -0.0.
	return a == b || a.Const != nil && b.Const != nil && *a.Const == *b.Const && a.Const.Kind != ConstFloat
}

// ClosureOf returns the constant for the one closure of a function in static storage.
func ClosureOf(f *Function) *Value {
	return Const(Constant{Kind: ConstClosure, Function: f})
}

// IsNonzero reports whether an operand is a constant number other than zero.
func IsNonzero(value *Value) bool {
	return value.Const != nil && (value.Const.Int != 0 || value.Const.Float != 0)
}

// ConstantKey returns the key of a table access, if it is a short string constant.
func ConstantKey(in *Instr) (string, bool) {
	if in.Op != OpGet && in.Op != OpMethod && in.Op != OpSet && in.Op != OpInitField {
		return "", false
	}
	return in.Args[1].ShortString()
}
