package libm

import "math"

const slopeSteps = 64 // table entries per unit

// arctangents[i] is atan(i/slopeSteps), up to 1.
var arctangents = func() (table [slopeSteps + 1]pair) {
	for i := 1; i < len(table); i++ {
		x := fraction(slopeSteps, float64(slopeSteps*slopeSteps+i*(i-1))) // the tangent of the step from the entry before
		square := x.times(x)
		table[i] = table[i-1].plus(series(x, func(n float64) pair { return square.times(fraction(1-2*n, 2*n+1)) }))
	}
	return table
}()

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
	whole, index := nearestProduct(ratio.high, slopeSteps)
	known := pair{whole * (1.0 / slopeSteps), 0}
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
