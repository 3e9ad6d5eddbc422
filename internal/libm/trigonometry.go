package libm

import (
	"math"
	"math/bits"
)

// Three floats whose sum is pi/2.
const (
	halfPiHigh   = 0x1.921fb54442d18p+0
	halfPiMiddle = 0x1.1a62633145c07p-54
	halfPiLow    = -0x1.f1976b7ed8fbcp-110
)

const (
	angleSteps = 64 // table entries per unit
	// Below this, sin, tan and their inverses round to their argument.
	tinyAngle = 0x1p-27
)

// circle[i] is the sine and cosine of i/angleSteps, up to pi/4.
var circle = func() (table [52]struct{ sine, cosine pair }) {
	const step = 1.0 / angleSteps
	sine := series(pair{step, 0}, func(n float64) pair { return fraction(-step*step, 2*n*(2*n+1)) })
	cosine := series(pair{1, 0}, func(n float64) pair { return fraction(-step*step, 2*n*(2*n-1)) })
	table[0].cosine = pair{1, 0}
	for i := 1; i < len(table); i++ {
		before := table[i-1]
		table[i].sine = before.sine.times(cosine).plus(before.cosine.times(sine))
		table[i].cosine = before.cosine.times(cosine).plus(before.sine.times(sine).negated())
	}
	return table
}()

// arctangents[i] is atan(i/angleSteps), up to 1.
var arctangents = func() (table [angleSteps + 1]pair) {
	for i := 1; i < len(table); i++ {
		x := fraction(angleSteps, float64(angleSteps*angleSteps+i*(i-1))) // the tangent of the step from the entry before
		square := x.times(x)
		table[i] = table[i-1].plus(series(x, func(n float64) pair { return square.times(fraction(1-2*n, 2*n+1)) }))
	}
	return table
}()

// twoOverPi is that number in binary, after two words of zeros.
var twoOverPi = [...]uint64{
	0, 0,
	0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
	0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
	0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
	0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab, 0xf0cfbc209af4361d,
}

// reduce splits a finite x into quarter turns and a remainder of at most about pi/4.
func reduce(x float64) (quarters int, remainder pair) {
	if math.Abs(x) > 0x1p28 {
		return reduceHuge(x)
	}
	whole, quarters := nearest(x * (2 / math.Pi))
	middle := exactProduct(whole, -halfPiMiddle)
	remainder = exactSum(math.FMA(whole, -halfPiHigh, x), middle.high)
	remainder.low += middle.low - whole*halfPiLow
	return quarters, remainder
}

// reduceHuge is Payne and Hanek's reduction. It multiplies by the 192 bits of
// 2/pi that decide the last two whole bits of the product and its fraction.
func reduceHuge(x float64) (quarters int, remainder pair) {
	significand := math.Float64bits(x)&(1<<52-1) | 1<<52
	first := uint(math.Float64bits(x)>>52&0x7ff) + 128 - 2 - 1075
	var product [3]uint64
	var carry uint64
	for i := 2; i >= 0; i-- {
		word := first/64 + uint(i)
		high, low := bits.Mul64(significand, twoOverPi[word]<<(first%64)|twoOverPi[word+1]>>(64-first%64))
		product[i], carry = bits.Add64(low, carry, 0)
		carry += high
	}
	quarters = int((product[0] + 1<<61) >> 62)
	// The fraction, from -1/2 up, in pieces that floats hold exactly.
	part := exactSum(float64(int64(product[0]<<2)>>34)*0x1p-30, float64(uint32(product[0]))*0x1p-62)
	part = part.plus(pair{float64(product[1]>>16) * 0x1p-110, 0})
	part = part.plus(pair{float64(product[1]<<48|product[2]>>16) * 0x1p-174, 0})
	remainder = part.times(pair{halfPiHigh, halfPiMiddle})
	if x < 0 {
		return -quarters, remainder.negated()
	}
	return quarters, remainder
}

// sine returns the sine of some quarter turns plus x.
func sine(quarters int, x pair) pair {
	whole, index := nearest(x.high * angleSteps)
	entry := &circle[max(index, -index)]
	value, slope := entry.sine, entry.cosine
	if index < 0 {
		value = value.negated()
	}
	if quarters&1 != 0 {
		value, slope = slope, value.negated()
	}
	r := x.high - whole*(1.0/angleSteps)
	s := r * r
	sineTail := x.low + r*s*(-1.0/6+s*(1.0/120-s*(1.0/5040)))
	cosineTail := s*(-1.0/2+s*(1.0/24-s*(1.0/720))) - r*x.low
	product := exactProduct(slope.high, r)
	result := orderedSum(value.high, product.high)
	result = orderedSum(result.high, (result.low+product.low+value.low+slope.low*r)+(slope.high*sineTail+value.high*cosineTail))
	if quarters&2 != 0 {
		return result.negated()
	}
	return result
}

func isOrdinaryAngle(x float64) bool {
	return math.Abs(x) >= tinyAngle && math.Abs(x) <= math.MaxFloat64
}

// Sin returns the sine of x.
func Sin(x float64) float64 {
	if !isOrdinaryAngle(x) {
		return math.Sin(x)
	}
	return sine(reduce(x)).high
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	if !isOrdinaryAngle(x) {
		return math.Cos(x)
	}
	quarters, remainder := reduce(x)
	return sine(quarters+1, remainder).high
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	if !isOrdinaryAngle(x) {
		return math.Tan(x)
	}
	quarters, remainder := reduce(x)
	return sine(quarters, remainder).over(sine(quarters+1, remainder)).high
}

// angle returns the direction of the point (x, y), for y >= 0.
func angle(y, x pair) float64 {
	behind := x.high < 0
	if behind {
		x = x.negated()
	}
	steep := y.high > x.high
	if steep {
		x, y = y, x
	}
	ratio := y.over(x)
	whole, index := nearest(ratio.high * angleSteps)
	known := pair{whole * (1.0 / angleSteps), 0}
	r := ratio.plus(known.negated()).over(ratio.times(known).plus(pair{1, 0}))
	s := r.high * r.high
	r.low += r.high * s * (-1.0/3 + s*(1.0/5-s*(1.0/7-s*(1.0/9))))
	result := arctangents[index].plus(r)
	if steep {
		result = result.negated().plus(pair{halfPiHigh, halfPiMiddle})
	}
	if behind {
		result = result.negated().plus(pair{2 * halfPiHigh, 2 * halfPiMiddle})
	}
	return result.high
}

// Atan2 returns the direction of the point (x, y).
func Atan2(y, x float64) float64 {
	switch slope := math.Abs(y / x); {
	case !(slope > 0x1p-100 && slope < 0x1p100): // on an axis as far as floats can tell, or special
		return math.Copysign(math.Atan2(math.Abs(y), x), y)
	case math.Abs(x) < 0x1p-500: // the low parts would underflow
		x, y = x*0x1p600, y*0x1p600
	}
	return math.Copysign(angle(pair{math.Abs(y), 0}, pair{x, 0}), y)
}

// otherSide returns sqrt(1 - x*x), for x strictly between -1 and 1.
func otherSide(x float64) pair {
	square := exactSum(1, -x).times(exactSum(1, x))
	root := math.Sqrt(square.high)
	return pair{root, (math.FMA(-root, root, square.high) + square.low) / (2 * root)}
}

// Asin returns the arc sine of x.
func Asin(x float64) float64 {
	if !(math.Abs(x) >= tinyAngle && math.Abs(x) < 1) {
		return math.Asin(x)
	}
	return math.Copysign(angle(pair{math.Abs(x), 0}, otherSide(x)), x)
}

// Acos returns the arc cosine of x.
func Acos(x float64) float64 {
	if !(math.Abs(x) < 1) {
		return math.Acos(x)
	}
	return angle(otherSide(x), pair{x, 0})
}
