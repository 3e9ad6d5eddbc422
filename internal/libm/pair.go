// Package libm has the elementary functions that Lua takes from C.
//
// The VM has to print what native code prints, and Go's math package is often wrong
// in the last bit. Each function here reduces its argument to a table entry and a
// small remainder, and then does one of two things:
//
//   - Exp, Pow, Sin and Cos round where the GNU C library's algorithms do on a
//     processor with fused multiply-add, and so make the same small errors.
//   - The others sum in pairs of floats (Dekker's double-length arithmetic) and round
//     once, which nearly always gives the nearest float. That library's errors in
//     these come from tables of points that were found by search, and cannot be derived.
//
// The tables are computed when the program starts, and never change. An explicit
// float64 conversion marks a product that must not be fused into a sum.
package libm

import "math"

// pair is the unevaluated sum high + low, where low is small beside high.
type pair struct{ high, low float64 }

func exactSum(a, b float64) pair {
	sum := a + b
	fromB := sum - a
	return pair{sum, (a - (sum - fromB)) + (b - fromB)}
}

// orderedSum is exactSum for an a that is zero or no smaller than b in magnitude.
func orderedSum(a, b float64) pair {
	sum := a + b
	return pair{sum, b - (sum - a)}
}

func exactProduct(a, b float64) pair {
	product := float64(a * b)
	return pair{product, math.FMA(a, b, -product)}
}

func (p pair) negated() pair { return pair{-p.high, -p.low} }

func (p pair) plus(q pair) pair {
	sum := exactSum(p.high, q.high)
	return orderedSum(sum.high, sum.low+p.low+q.low)
}

func (p pair) times(q pair) pair {
	product := exactProduct(p.high, q.high)
	return orderedSum(product.high, product.low+p.high*q.low+p.low*q.high)
}

func (p pair) over(q pair) pair {
	quotient := p.high / q.high
	remainder := math.FMA(-quotient, q.high, p.high) + p.low - quotient*q.low
	return orderedSum(quotient, remainder/q.high)
}

// series adds up terms until they no longer matter to a table. Term n is the one before it times ratio(n).
func series(first pair, ratio func(n float64) pair) pair {
	sum, term := first, first
	for n := 1.0; math.Abs(term.high) > 0x1p-80; n++ {
		term = term.times(ratio(n))
		sum = sum.plus(term)
	}
	return sum
}

func fraction(numerator, denominator float64) pair {
	return pair{numerator, 0}.over(pair{denominator, 0})
}

// nearestProduct rounds x * y, which is below 2^51 in magnitude, to a whole number.
func nearestProduct(x, y float64) (float64, int) {
	const shift = 0x1.8p52
	shifted := math.FMA(x, y, shift)
	return shifted - shift, int(int64(math.Float64bits(shifted) - math.Float64bits(shift)))
}

// powerOfTwo returns 2^exponent, which must be a normal float.
func powerOfTwo(exponent int) float64 { return math.Float64frombits(uint64(exponent+1023) << 52) }
