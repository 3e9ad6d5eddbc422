// Package number holds Lua's rules for integers and floats: numerals, printing,
// and the operators that differ from Go's.
//
// Constant folding and the VM both use it, so a folded expression has the value
// that it would have had at run time.
package number

import "math"

// Number is an integer or a float.
type Number struct {
	IsFloat bool
	Int     int64   // set unless IsFloat
	Float   float64 // set if IsFloat
}

// twoTo63 is the first float above every integer; its negation is the least integer.
const twoTo63 = 1 << 63

// AsFloat returns the number converted to a float.
func (n Number) AsFloat() float64 {
	if n.IsFloat {
		return n.Float
	}
	return float64(n.Int)
}

// AsInteger returns the integer that equals the number, if there is one.
func (n Number) AsInteger() (int64, bool) {
	if n.IsFloat {
		return ToInteger(n.Float)
	}
	return n.Int, true
}

// ToInteger returns the integer that equals f, if there is one.
func ToInteger(f float64) (int64, bool) {
	if f >= -twoTo63 && f < twoTo63 {
		i := int64(f)
		return i, float64(i) == f
	}
	return 0, false
}

// FloorDiv returns a // b. The divisor is not zero.
func FloorDiv(a, b int64) int64 {
	quotient := a / b
	if a^b < 0 && quotient*b != a {
		quotient--
	}
	return quotient
}

// Mod returns a % b, which has the sign of b. The divisor is not zero.
func Mod(a, b int64) int64 {
	remainder := a % b
	if remainder != 0 && remainder^b < 0 {
		remainder += b
	}
	return remainder
}

// FloatFloorDiv returns a // b.
func FloatFloorDiv(a, b float64) float64 { return math.Floor(a / b) }

// FloatMod returns a % b.
func FloatMod(a, b float64) float64 {
	remainder := Fmod(a, b)
	if (remainder > 0 && b < 0) || (remainder < 0 && b > 0) {
		remainder += b
	}
	return remainder
}

// Fmod is C's fmod: the remainder has the sign of a.
func Fmod(a, b float64) float64 {
	// math.Mod loops once per bit of the quotient, and most operands are whole.
	if x, ok := ToInteger(a); ok {
		if y, ok := ToInteger(b); ok && y != 0 {
			return math.Copysign(float64(x%y), a)
		}
	}
	quotient := math.Trunc(a / b)
	if !(math.Abs(quotient) < 1<<52) || math.IsInf(b, 0) {
		return math.Mod(a, b)
	}
	// Rounding may have carried the quotient to the next whole number, but no further.
	remainder := math.FMA(-quotient, b, a)
	if remainder != 0 && math.Signbit(remainder) != math.Signbit(a) {
		remainder += math.Copysign(b, a)
	}
	return math.Copysign(remainder, a)
}

// ShiftLeft returns a << count. A negative count shifts the other way.
func ShiftLeft(a, count int64) int64 {
	if count >= 0 {
		return a << uint64(count)
	}
	return int64(uint64(a) >> uint64(-count))
}

// ShiftRight returns a >> count, filling with zeros.
func ShiftRight(a, count int64) int64 {
	if count >= 0 {
		return int64(uint64(a) >> uint64(count))
	}
	return a << uint64(-count)
}

// The mixed comparisons are exact, where converting the integer would round it.
// Each is false for NaN.

// IntEqualsFloat reports whether i == f.
func IntEqualsFloat(i int64, f float64) bool {
	whole, ok := ToInteger(f)
	return ok && whole == i
}

// IntLessFloat reports whether i < f.
func IntLessFloat(i int64, f float64) bool {
	return f >= twoTo63 || (f > -twoTo63 && i < int64(math.Ceil(f)))
}

// IntLessEqualFloat reports whether i <= f.
func IntLessEqualFloat(i int64, f float64) bool {
	return f >= twoTo63 || (f >= -twoTo63 && i <= int64(math.Floor(f)))
}

// FloatLessInt reports whether f < i.
func FloatLessInt(f float64, i int64) bool {
	return !math.IsNaN(f) && !IntLessEqualFloat(i, f)
}

// FloatLessEqualInt reports whether f <= i.
func FloatLessEqualInt(f float64, i int64) bool {
	return !math.IsNaN(f) && !IntLessFloat(i, f)
}
