package libm

import "math"

// C libraries do not round the hyperbolic functions well, so these take the same formulas as theirs.

// From here on e^-x is lost beside e^x.
const largeHyperbolic = 22

// halfExp returns e^x / 2, also where e^x overflows.
func halfExp(x float64) float64 {
	if whole := Exp(x); !math.IsInf(whole, 0) {
		return whole / 2
	}
	root := Exp(x / 2)
	return root / 2 * root
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	magnitude := math.Abs(x)
	if !(magnitude < largeHyperbolic) {
		return math.Copysign(halfExp(magnitude), x)
	}
	e := math.Expm1(magnitude)
	if magnitude < 1 {
		return math.Copysign((e+e-e*e/(e+1))/2, x)
	}
	return math.Copysign((e+e/(e+1))/2, x)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	switch x = math.Abs(x); {
	case x < math.Ln2/2:
		e := math.Expm1(x)
		return 1 + e*e/(2*(1+e))
	case x < largeHyperbolic:
		e := Exp(x)
		return (e + 1/e) / 2
	}
	return halfExp(x)
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	magnitude := math.Abs(x)
	if magnitude < 1 {
		e := math.Expm1(-2 * magnitude)
		return math.Copysign(e/(e+2), x)
	}
	return math.Copysign(1-2/(math.Expm1(2*magnitude)+2), x)
}
