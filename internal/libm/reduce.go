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
	whole, quarters := nearestProduct(x, 2/math.Pi)
	middle := exactProduct(whole, -halfPiMiddle)
	remainder = exactSum(math.FMA(whole, -halfPiHigh, x), middle.high)
	return quarters, orderedSum(remainder.high, remainder.low+math.FMA(whole, -halfPiLow, middle.low))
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
