package printf

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/neap-lua/neap/internal/number"
)

// AppendFloat converts for %a, %e, %f and %g, and their upper-case forms.
func (s *Spec) AppendFloat(out []byte, value float64) []byte {
	start, digits := len(out), -1
	switch {
	case math.IsNaN(value):
		out = append(out, number.NaNText...)
	case math.IsInf(value, 0):
		out = append(s.appendSign(out, value < 0), "inf"...)
	default:
		out = s.appendSign(out, math.Signbit(value))
		if s.Verb|0x20 == 'a' {
			out = append(out, "0x"...)
		}
		digits = len(out)
		out = s.appendMagnitude(out, math.Abs(value))
		if s.flags&alternate != 0 {
			out = s.ensurePoint(out, digits)
		}
	}
	s.matchCase(out, start)
	return s.pad(out, start, digits)
}

func (s *Spec) appendMagnitude(out []byte, value float64) []byte {
	precision := 6
	if s.flags&precise != 0 {
		precision = s.precision
	}
	switch verb := s.Verb | 0x20; {
	case verb == 'a':
		return s.appendHexadecimal(out, value)
	case verb != 'g':
		return strconv.AppendFloat(out, value, verb, precision, 64)
	case s.flags&alternate == 0:
		return strconv.AppendFloat(out, value, 'g', max(precision, 1), 64)
	}
	// "%#g" keeps its trailing zeros, which strconv's 'g' drops.
	decimals := max(precision, 1) - 1
	scientific := strconv.AppendFloat(out, value, 'e', decimals, 64)
	exponent, _ := strconv.Atoi(string(scientific[bytes.LastIndexByte(scientific, 'e')+1:]))
	if exponent == decimals+1 && value < math.Pow10(exponent) {
		return strconv.AppendFloat(out, value, 'e', 0, 64) // glibc drops them when rounding changes the style
	}
	if exponent < -4 || exponent > decimals {
		return scientific
	}
	return strconv.AppendFloat(out, value, 'f', decimals-exponent, 64)
}

func (s *Spec) ensurePoint(out []byte, digits int) []byte {
	if bytes.IndexByte(out[digits:], '.') >= 0 {
		return out
	}
	if exponent := bytes.IndexAny(out[digits:], "ep"); exponent >= 0 {
		return slices.Insert(out, digits+exponent, '.')
	}
	return append(out, '.')
}

// appendHexadecimal keeps the leading digit as it is stored: 0 for a subnormal, 2 when rounding carries.
func (s *Spec) appendHexadecimal(out []byte, value float64) []byte {
	const fractionBits, hexDigits = 52, "0123456789abcdef"
	significand := math.Float64bits(value) & (1<<fractionBits - 1)
	exponent := int64(math.Float64bits(value)>>fractionBits) - 1023
	switch {
	case value == 0:
		exponent = 0
	case exponent == -1023:
		exponent++
	default:
		significand |= 1 << fractionBits
	}
	if dropped := fractionBits - 4*s.precision; s.flags&precise != 0 && dropped > 0 {
		significand += 1<<(dropped-1) - 1 + significand>>dropped&1 // to nearest, ties to even
		significand &^= 1<<dropped - 1
	}
	out = append(out, hexDigits[significand>>fractionBits])
	fraction := significand << (64 - fractionBits)
	for count := 0; fraction != 0 || count < s.precision; count++ {
		if count == 0 {
			out = append(out, '.')
		}
		out = append(out, hexDigits[fraction>>60])
		fraction <<= 4
	}
	if out = append(out, 'p'); exponent >= 0 {
		out = append(out, '+')
	}
	return strconv.AppendInt(out, exponent, 10)
}
