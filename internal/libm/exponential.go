package libm

import "math"

const (
	ln2High = 0x1.62e42fefa39efp-1
	ln2Low  = 0x1.abc9e3b39803fp-56

	expSteps = 128 // table entries per doubling
	logSteps = 128 // table entries per unit, from 3/4 to 3/2
	logFirst = logSteps * 3 / 4
)

// The polynomial 1 + r + ... of degree 5 whose largest distance from e^r is least, for
// |r| up to log(2)/256. Remez's algorithm gives these terms, and a distance of 2^-65.4.
const (
	expQuadratic = 0x1.ffffffffffdbdp-2
	expCubic     = 0x1.555555555543cp-3
	expQuartic   = 0x1.55555cf1ac2eap-5
	expQuintic   = 0x1.11111679ff751p-7
)

// powers[i] is 2^(i/expSteps), as value * (1 + excess).
var powers = func() (table [expSteps]struct{ value, excess float64 }) {
	x := pair{ln2High / expSteps, ln2Low / expSteps}
	root, power := series(pair{1, 0}, func(n float64) pair { return x.over(pair{n, 0}) }), pair{1, 0}
	for i := range table {
		table[i].value, table[i].excess = power.high, power.low/power.high
		power = power.times(root)
	}
	return table
}()

type logEntry struct {
	inverse float64 // close to logSteps / (logFirst + index)
	log     pair    // of 1 / inverse
}

var logs = func() (table [logFirst + 1]logEntry) {
	for i := range table {
		inverse := logSteps / float64(logFirst+i)
		// log(1/v) = 2 atanh((1-v) / (1+v))
		x := exactSum(1, -inverse).over(exactSum(1, inverse))
		square := x.times(x)
		table[i] = logEntry{inverse, series(x.plus(x), func(n float64) pair { return square.times(fraction(2*n-1, 2*n+1)) })}
	}
	return table
}()

// Exp returns e^x.
func Exp(x float64) float64 { return exp(pair{x, 0}) }

func exp(x pair) float64 {
	if !(math.Abs(x.high) < 750) {
		return math.Exp(x.high) // zero, infinity or NaN
	}
	whole, steps := nearestProduct(x.high, expSteps/math.Ln2)
	r := math.FMA(whole, -ln2Low/expSteps, math.FMA(whole, -ln2High/expSteps, x.high)) + x.low
	square := float64(r * r)
	power := &powers[steps&(expSteps-1)]
	excess := math.FMA(square, math.FMA(r, expCubic, expQuadratic), power.excess+r)
	excess = math.FMA(float64(square*square), math.FMA(r, expQuintic, expQuartic), excess)

	switch exponent := steps >> 7; {
	case x.high <= -512:
		return scaleDown(power.value*powerOfTwo(exponent+1022), excess) * 0x1p-1022
	case exponent > 1000:
		return math.FMA(power.value, excess, power.value) * powerOfTwo(exponent-1000) * 0x1p1000
	default:
		return math.FMA(power.value, excess, power.value) * powerOfTwo(exponent)
	}
}

// scaleDown returns x + x * excess. Below 1 it rounds to a multiple of 2^-52, so that a subnormal result is rounded once.
func scaleDown(x, excess float64) float64 {
	sum := orderedSum(x, float64(x*excess))
	if sum.high >= 1 {
		return sum.high
	}
	return pair{1, 0}.plus(sum).high - 1
}

func isPositiveFinite(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	return log(x).high
}

// Log2 returns the binary logarithm of x.
func Log2(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	return log(x).times(pair{0x1.71547652b82fep+0, 0x1.777d0ffda0d24p-56}).high
}

// Log10 returns the decimal logarithm of x. C libraries do not round this one
// well, so it takes the same steps as theirs: n log10(2) + log(x / 2^n) / log(10).
func Log10(x float64) float64 {
	if !isPositiveFinite(x) {
		return math.Log(x)
	}
	const log2High, log2Low = 0x1.34413509f6p-2, 0x1.9fef311f12b36p-42
	significand, exponent := math.Frexp(x)
	if exponent > 0 {
		significand, exponent = significand*2, exponent-1
	}
	n := float64(exponent)
	return float64(n*log2Low) + float64(math.Log10E*Log(significand)) + float64(n*log2High)
}

// log has a relative error near 2^-68, which a large power needs.
func log(x float64) pair {
	exponent := 0
	if x < 0x1p-1022 {
		x, exponent = x*0x1p52, -52
	}
	bits := math.Float64bits(x)
	shift := int64(bits-math.Float64bits(0.75)) >> 52
	significand := math.Float64frombits(bits - uint64(shift)<<52)
	_, index := nearestProduct(significand, logSteps)
	entry := &logs[index-logFirst]

	product := exactProduct(significand, entry.inverse)
	r := product.high - 1
	square := exactProduct(r, r)
	s := square.high
	tail := r*s*(1.0/3-r*(1.0/4)+s*(1.0/5-r*(1.0/6)+s*(1.0/7-r*(1.0/8)+s*(1.0/9)))) + product.low*(1-r+s) - square.low*0.5

	doublings := float64(exponent + int(shift))
	scale := exactProduct(doublings, ln2High)
	base := orderedSum(scale.high, entry.log.high)
	linear := orderedSum(base.high, r)
	quadratic := orderedSum(linear.high, s*-0.5)
	return orderedSum(quadratic.high, (doublings*ln2Low+entry.log.low+scale.low+base.low)+(linear.low+quadratic.low)+tail)
}

// Pow returns x^y.
func Pow(x, y float64) float64 {
	magnitude := math.Abs(x)
	switch {
	case y == 2:
		return x * x
	case !isPositiveFinite(magnitude) || !(math.Abs(y) <= math.MaxFloat64):
		return math.Pow(x, y)
	case x < 0 && y != math.Trunc(y):
		return math.NaN()
	}
	logarithm := log(magnitude)
	product := exactProduct(y, logarithm.high)
	result := exp(pair{product.high, math.FMA(y, logarithm.low, product.low)})
	if x < 0 && math.Abs(y) < 1<<53 && int64(y)&1 != 0 {
		return -result
	}
	return result
}
