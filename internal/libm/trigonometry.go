package libm

import "math"

const (
	angleSteps = 128 // table entries per unit
	// Below this, sin, tan and their inverses round to their argument.
	tinyAngle = 0x1p-27
	// Sin and Cos use a polynomial alone below the first of these, the table below the
	// second, and the distance from pi/2 below the third.
	smallAngle, widestAngle, widestReflected = 0.126, 0x1.b6p-1, 0x1.368fdp+1
)

// circle[i] is the sine and cosine of i/angleSteps, up to widestAngle.
var circle = func() (table [111]struct{ sine, cosine pair }) {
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

// preciseSine returns the sine of some quarter turns plus x.
func preciseSine(quarters int, x pair) pair {
	whole, index := nearestProduct(x.high, angleSteps)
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

// smallSine sums the odd polynomial of degree 11 with the least relative error up to smallAngle, by Remez's algorithm.
func smallSine(x pair) float64 {
	square := float64(x.high * x.high)
	sum := math.FMA(square, -0x1.ae434968762d7p-26, 0x1.71de392eceaf3p-19)
	sum = math.FMA(square, sum, -0x1.a01a01a010b15p-13)
	sum = math.FMA(square, sum, 0x1.111111111110fp-7)
	sum = math.FMA(square, sum, -1.0/6)
	return x.high + math.FMA(math.FMA(sum, x.high, -0.5*x.low), square, x.low)
}

// split returns the table entry nearest to the magnitude of x, and what is left.
func split(x pair) (sine, cosine, rest pair) {
	if x.high < 0 {
		x = x.negated()
	}
	whole, index := nearestProduct(x.high, angleSteps)
	return circle[index].sine, circle[index].cosine, pair{x.high - whole*(1.0/angleSteps), x.low}
}

// For r within half a step, sin r is r + r^3 * sineRest(r^2), and cos r is 1 - r^2 * cosineRest(r^2).
func sineRest(square float64) float64 { return math.FMA(square, 1.0/120, -1.0/6) }
func cosineRest(square float64) float64 {
	return math.FMA(square, math.FMA(square, 1.0/720, -1.0/24), 1.0/2)
}

func nearSine(x pair) float64 {
	if math.Abs(x.high) < smallAngle {
		return smallSine(x)
	}
	sine, cosine, r := split(x)
	square := float64(r.high * r.high)
	rise := r.high + math.FMA(float64(r.high*square), sineRest(square), r.low)
	fall := math.FMA(r.high, r.low, float64(square*cosineRest(square)))
	change := math.FMA(cosine.high, rise, math.FMA(-sine.high, fall, math.FMA(rise, cosine.low, sine.low)))
	return math.Copysign(sine.high+change, x.high)
}

func nearCosine(x pair) float64 {
	sine, cosine, rest := split(x)
	r := rest.high + rest.low
	square := float64(r * r)
	rise := math.FMA(float64(r*square), sineRest(square), r)
	fall := float64(square * cosineRest(square))
	return cosine.high + math.FMA(-sine.high, rise, math.FMA(-cosine.high, fall, math.FMA(-rise, sine.low, cosine.low)))
}

// farSine returns the sine of some quarter turns plus x.
func farSine(turned int, x float64) (result float64) {
	quarters, remainder := reduce(x)
	if quarters += turned; quarters&1 == 0 {
		result = nearSine(remainder)
	} else {
		result = nearCosine(remainder)
	}
	if quarters&2 != 0 {
		return -result
	}
	return result
}

// Sin returns the sine of x.
func Sin(x float64) float64 {
	switch magnitude := math.Abs(x); {
	case !isOrdinaryAngle(x):
		return math.Sin(x)
	case magnitude < widestAngle:
		return nearSine(pair{x, 0})
	case magnitude < widestReflected:
		return math.Copysign(nearCosine(pair{halfPiHigh - magnitude, halfPiMiddle}), x)
	}
	return farSine(0, x)
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	switch magnitude := math.Abs(x); {
	case !isOrdinaryAngle(x):
		return math.Cos(x)
	case magnitude < widestAngle:
		return nearCosine(pair{x, 0})
	case magnitude < widestReflected:
		return nearSine(orderedSum(halfPiHigh-magnitude, halfPiMiddle))
	}
	return farSine(1, x)
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	if !isOrdinaryAngle(x) {
		return math.Tan(x)
	}
	quarters, remainder := reduce(x)
	return preciseSine(quarters, remainder).over(preciseSine(quarters+1, remainder)).high
}
