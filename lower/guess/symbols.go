package guess

import (
	"strings"

	"github.com/neap-lua/neap/lower/ir"
)

// Symbol returns the C name of a library function such as "math.floor" or "base.type".
func Symbol(name string) string { return "rt_builtin_" + strings.Replace(name, ".", "_", 1) }

// Builtin returns the constant for a library function such as "math.floor".
func Builtin(name string) *ir.Value {
	return ir.Const(ir.Constant{Kind: ir.ConstBuiltin, Text: Symbol(name)})
}

// LikelyBuiltin returns the symbol of the one library function that a value is likely to be, or "".
func LikelyBuiltin(value *ir.Value) string {
	switch g := value.Guess; {
	case value.Const != nil && value.Const.Kind == ir.ConstBuiltin:
		return value.Const.Text
	case g != nil && len(g.Builtins) == 1 && len(g.Functions) == 0 && !g.Vague:
		return g.Builtins[0]
	default:
		return ""
	}
}

// BuiltinName returns a name such as "math_floor" for a value that is likely to be that library function.
func BuiltinName(value *ir.Value) string {
	return strings.TrimPrefix(LikelyBuiltin(value), "rt_builtin_")
}
