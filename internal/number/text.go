package number

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
)

// NaNText is how every NaN prints, whatever its sign bit: PUC Lua's text for 0/0 on x86-64.
const NaNText = "-nan"

// Parse converts text as tonumber does: a decimal or hexadecimal numeral, with
// an optional sign and surrounding white space. A hexadecimal integer wraps
// around, and a decimal one that does not fit becomes a float.
func Parse(text string) (Number, bool) {
	for text != "" && isSpace(text[0]) {
		text = text[1:]
	}
	for text != "" && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	unsigned, negative := cutSign(text)
	digits, base := cutBase(unsigned)
	if i, ok := parseInteger(digits, base, negative); ok {
		return Number{Int: i}, true
	}
	hasExponent, ok := checkFloat(digits, base)
	if !ok {
		return Number{}, false
	}
	if base == 16 && !hasExponent {
		text += "p0"
	}
	f, err := strconv.ParseFloat(text, 64)
	return Number{IsFloat: true, Float: f}, err == nil || errors.Is(err, strconv.ErrRange)
}

// IsNumeral reports whether text is a numeral of the source, which has no sign and no white space.
func IsNumeral(text string) bool {
	_, ok := checkFloat(cutBase(text))
	return ok
}

func cutBase(text string) (digits string, base uint64) {
	if len(text) > 2 && text[0] == '0' && text[1]|0x20 == 'x' {
		return text[2:], 16
	}
	return text, 10
}

func isSpace(c byte) bool { return c == ' ' || (c >= '\t' && c <= '\r') }

func cutSign(text string) (rest string, negative bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

// Digit returns the value of a digit or letter in bases up to 36, and 36 for any other byte.
func Digit(c byte) uint64 {
	switch lower := c | 0x20; {
	case c >= '0' && c <= '9':
		return uint64(c - '0')
	case lower >= 'a' && lower <= 'z':
		return uint64(lower-'a') + 10
	}
	return 36
}

func parseInteger(digits string, base uint64, negative bool) (int64, bool) {
	limit := uint64(math.MaxInt64)
	if negative {
		limit++
	}
	var value uint64
	for i := range len(digits) {
		digit := Digit(digits[i])
		if digit >= base || (base == 10 && value > (limit-digit)/10) {
			return 0, false
		}
		value = value*base + digit
	}
	if negative {
		value = -value
	}
	return int64(value), digits != ""
}

// checkFloat accepts only what Lua does; strconv also takes "inf", "nan" and underscores.
func checkFloat(text string, base uint64) (hasExponent, ok bool) {
	text, count := cutDigits(text, base)
	if fraction, found := strings.CutPrefix(text, "."); found {
		var more int
		text, more = cutDigits(fraction, base)
		count += more
	}
	if count == 0 || text == "" {
		return false, count > 0
	}
	marker := byte('e')
	if base == 16 {
		marker = 'p'
	}
	exponent, _ := cutSign(text[1:])
	rest, count := cutDigits(exponent, 10)
	return true, text[0]|0x20 == marker && count > 0 && rest == ""
}

func cutDigits(text string, base uint64) (rest string, count int) {
	for count < len(text) && Digit(text[count]) < base {
		count++
	}
	return text[count:], count
}

// FormatFloat returns f as tostring does: "%.14g", with ".0" added to what looks like an integer.
func FormatFloat(f float64) string {
	var buffer [32]byte
	return string(AppendFloat(buffer[:0], f))
}

// AppendFloat appends the text that FormatFloat returns.
func AppendFloat(buffer []byte, f float64) []byte {
	switch {
	case math.IsNaN(f):
		return append(buffer, NaNText...)
	case math.IsInf(f, 1):
		return append(buffer, "inf"...)
	case math.IsInf(f, -1):
		return append(buffer, "-inf"...)
	}
	start := len(buffer)
	buffer = strconv.AppendFloat(buffer, f, 'g', 14, 64)
	if !bytes.ContainsAny(buffer[start:], ".e") {
		buffer = append(buffer, ".0"...)
	}
	return buffer
}

// String returns the number as tostring does.
func (n Number) String() string {
	if n.IsFloat {
		return FormatFloat(n.Float)
	}
	return strconv.FormatInt(n.Int, 10)
}
