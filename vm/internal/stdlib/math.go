package stdlib

import (
	"math"

	"github.com/neap-lua/neap/internal/libm"
	"github.com/neap-lua/neap/internal/number"
	"github.com/neap-lua/neap/vm/internal/machine"
)

// OpenMath returns the math library, with the functions that PUC Lua keeps from version 5.2.
func OpenMath(t *machine.Thread) *machine.Table {
	random := newGenerator()
	library := newLibrary(t, []machine.Native{
		numeric("abs", quickAbs),
		numeric("ceil", quickCeil),
		numeric("floor", quickFloor),
		numeric("sqrt", quickSqrt),
		{Name: "max", Call: mathMax, Quick: quickMax},
		{Name: "min", Call: mathMin, Quick: quickMin},
		{Name: "fmod", Call: mathFmod},
		{Name: "modf", Call: mathModf},
		{Name: "tointeger", Call: mathTointeger},
		{Name: "type", Call: mathType, Quick: quickType},
		{Name: "ult", Call: mathUlt},
		{Name: "log", Call: mathLog, Quick: quickLog},
		{Name: "atan", Call: mathAtan},
		{Name: "pow", Call: mathPow},
		{Name: "frexp", Call: mathFrexp},
		{Name: "ldexp", Call: mathLdexp},
		{Name: "random", Call: random.random, Quick: random.quickRandom},
		{Name: "randomseed", Call: random.randomseed},
		floating("exp", libm.Exp), floating("log10", libm.Log10),
		floating("sin", libm.Sin), floating("cos", libm.Cos), floating("tan", libm.Tan),
		floating("asin", libm.Asin), floating("acos", libm.Acos),
		floating("sinh", libm.Sinh), floating("cosh", libm.Cosh), floating("tanh", libm.Tanh),
		floating("deg", func(x float64) float64 { return x * (180 / float64(math.Pi)) }),
		floating("rad", func(x float64) float64 { return x * (float64(math.Pi) / 180) }),
	})
	library.SetField("atan2", library.GetField("atan"))
	library.SetField("pi", machine.Float(math.Pi))
	library.SetField("huge", machine.Float(math.Inf(1)))
	library.SetField("maxinteger", machine.Int(math.MaxInt64))
	library.SetField("mininteger", machine.Int(math.MinInt64))
	return library
}

// numeric makes a function of one number from a quick form that takes any number.
func numeric(name string, quick machine.QuickFunc) machine.Native {
	return machine.Native{Name: name, Quick: quick, Call: func(t *machine.Thread) int {
		if !t.Arg(1).IsNumber() {
			t.SetArg(1, machine.Float(t.CheckFloat(1)))
		}
		return result(t, quick(t, t.Args()))
	}}
}

func floating(name string, function func(float64) float64) machine.Native {
	return numeric(name, func(_ *machine.Thread, args []machine.Value) machine.Value {
		if x, ok := firstFloat(args); ok {
			return machine.Float(function(x))
		}
		return machine.Declined
	})
}

func firstFloat(args []machine.Value) (float64, bool) {
	switch {
	case len(args) == 0:
		return 0, false
	case args[0].IsFloat():
		return args[0].Float(), true
	}
	return float64(args[0].Int()), args[0].IsInt()
}

func quickSqrt(_ *machine.Thread, args []machine.Value) machine.Value {
	if x, ok := firstFloat(args); ok {
		return machine.Float(math.Sqrt(x))
	}
	return machine.Declined
}

func quickAbs(_ *machine.Thread, args []machine.Value) machine.Value {
	switch {
	case len(args) == 0:
	case args[0].IsFloat():
		return machine.Float(math.Abs(args[0].Float()))
	case args[0].IsInt():
		return machine.Int(max(args[0].Int(), -args[0].Int()))
	}
	return machine.Declined
}

// whole returns a float without a fraction as an integer, if it fits in one.
func whole(x float64) machine.Value {
	if x >= math.MinInt64 && x < -math.MinInt64 {
		return machine.Int(int64(x))
	}
	return machine.Float(x)
}

func quickFloor(_ *machine.Thread, args []machine.Value) machine.Value {
	switch {
	case len(args) == 0:
	case args[0].IsFloat():
		return whole(math.Floor(args[0].Float()))
	case args[0].IsInt():
		return args[0]
	}
	return machine.Declined
}

func quickCeil(t *machine.Thread, args []machine.Value) machine.Value {
	if len(args) > 0 && args[0].IsFloat() {
		return whole(math.Ceil(args[0].Float()))
	}
	return quickFloor(t, args)
}

func mathMax(t *machine.Thread) int { return extreme(t, true) }

func mathMin(t *machine.Thread) int { return extreme(t, false) }

func extreme(t *machine.Thread, greatest bool) int {
	checkArg(t, t.ArgCount() > 0, 1, "value expected")
	best := t.Arg(1)
	for position := 2; position <= t.ArgCount(); position++ {
		if other := t.Arg(position); (greatest && t.Less(best, other)) || (!greatest && t.Less(other, best)) {
			best = other
		}
	}
	return result(t, best)
}

func quickMax(_ *machine.Thread, args []machine.Value) machine.Value { return quickExtreme(args, true) }

func quickMin(_ *machine.Thread, args []machine.Value) machine.Value {
	return quickExtreme(args, false)
}

func quickExtreme(args []machine.Value, greatest bool) machine.Value {
	if len(args) < 2 || !args[0].IsNumber() {
		return machine.Declined
	}
	best := args[0]
	for _, other := range args[1:] {
		if !other.IsNumber() {
			return machine.Declined
		}
		low, high := other, best
		if greatest {
			low, high = best, other
		}
		if low.NumberLess(high) {
			best = other
		}
	}
	return best
}

func mathFmod(t *machine.Thread) int {
	a, b := t.Arg(1), t.Arg(2)
	if a.IsInt() && b.IsInt() {
		checkArg(t, b.Int() != 0, 2, "zero")
		return result(t, machine.Int(a.Int()%b.Int()))
	}
	divisor := t.CheckFloat(2) // PUC Lua blames this one first
	return result(t, machine.Float(number.Fmod(t.CheckFloat(1), divisor)))
}

func mathModf(t *machine.Thread) int {
	if t.Arg(1).IsInt() {
		return t.Return(t.Arg(1), machine.Float(0))
	}
	x := t.CheckFloat(1)
	integral, fraction := math.Trunc(x), 0.0
	if x != integral {
		fraction = x - integral
	}
	return t.Return(whole(integral), machine.Float(fraction))
}

func mathTointeger(t *machine.Thread) int {
	payForNumeral(t, t.Arg(1))
	if i, ok := t.CheckAny(1).ToInteger(); ok {
		return result(t, machine.Int(i))
	}
	return result(t, machine.Value{})
}

func mathType(t *machine.Thread) int {
	t.CheckAny(1)
	return result(t, quickType(t, t.Args()))
}

func quickType(t *machine.Thread, args []machine.Value) machine.Value {
	switch {
	case len(args) == 0:
		return machine.Declined
	case args[0].IsInt():
		return t.String("integer")
	case args[0].IsFloat():
		return t.String("float")
	}
	return machine.Value{}
}

func mathUlt(t *machine.Thread) int {
	return result(t, machine.Bool(uint64(t.CheckInt(1)) < uint64(t.CheckInt(2))))
}

func mathLog(t *machine.Thread) int {
	x := t.CheckFloat(1)
	if t.Arg(2).IsNil() {
		return result(t, machine.Float(libm.Log(x)))
	}
	switch base := t.CheckFloat(2); base {
	case 2:
		return result(t, machine.Float(libm.Log2(x)))
	case 10:
		return result(t, machine.Float(libm.Log10(x)))
	default:
		return result(t, machine.Float(libm.Log(x)/libm.Log(base)))
	}
}

func quickLog(_ *machine.Thread, args []machine.Value) machine.Value {
	if x, ok := firstFloat(args); ok && len(args) == 1 {
		return machine.Float(libm.Log(x))
	}
	return machine.Declined
}

func mathAtan(t *machine.Thread) int {
	return result(t, machine.Float(libm.Atan2(t.CheckFloat(1), t.OptFloat(2, 1))))
}

func mathPow(t *machine.Thread) int {
	return result(t, machine.Float(libm.Pow(t.CheckFloat(1), t.CheckFloat(2))))
}

func mathFrexp(t *machine.Thread) int {
	significand, exponent := math.Frexp(t.CheckFloat(1))
	return t.Return(machine.Float(significand), integer(exponent))
}

func mathLdexp(t *machine.Thread) int {
	return result(t, machine.Float(math.Ldexp(t.CheckFloat(1), int(int32(t.CheckInt(2))))))
}
