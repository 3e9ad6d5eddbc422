// Package printf writes the conversions of string.format as the GNU C library's
// printf does in the C locale. Go's fmt differs in many corners.
//
// A conversion appends its text and then pads it in place. Widths and precisions
// have two digits, so no number takes more than MaxNumberLength bytes.
package printf

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/neap-lua/neap/internal/number"
)

// MaxNumberLength bounds the text of a converted number: 309 digits, 99 more after the point, and some signs.
const MaxNumberLength = 420

const maxModifiers = 20

type flags uint8

const (
	leftAligned flags = 1 << iota
	plusSign
	spaceSign
	alternate
	zeroPadded
	precise   // has a precision
	malformed // no verb allows this
)

// flagCharacters lists the flags in the order of their bits.
const flagCharacters = "-+ #0"

// Spec is one conversion specification.
type Spec struct {
	Verb      byte // 0 if the format ends first
	text      string
	flags     flags
	width     int
	precision int
}

// Parse reads the specification that follows a '%', and returns its length.
func Parse(format string) (spec Spec, length int, err error) {
	for length < len(format) && isModifier(format[length]) {
		length++
	}
	if length > maxModifiers {
		return spec, 0, errors.New("invalid format (too long)")
	}
	if length > 0 {
		spec.parseModifiers(format[:length])
	}
	if length < len(format) {
		spec.Verb = format[length]
		length++
	}
	spec.text = format[:length]
	return spec, length, nil
}

func isModifier(b byte) bool {
	return b <= '9' && (b >= '0' || b == '.' || b == '-' || b == '+' || b == ' ' || b == '#')
}

func (s *Spec) parseModifiers(text string) {
	for ; text != "" && text[0] <= '0' && text[0] != '.'; text = text[1:] {
		s.flags |= 1 << strings.IndexByte(flagCharacters, text[0])
	}
	s.width, text = cutNumber(text)
	if rest, found := strings.CutPrefix(text, "."); found {
		s.flags |= precise
		s.precision, text = cutNumber(rest)
	}
	if text != "" {
		s.flags |= malformed
	}
}

func cutNumber(text string) (value int, rest string) {
	for digits := 0; digits < 2 && text != "" && text[0] >= '0'; digits++ {
		value, text = value*10+int(text[0]-'0'), text[1:]
	}
	return value, text
}

// IsBare reports whether the specification is only a verb.
func (s *Spec) IsBare() bool { return len(s.text) == 1 }

// Check reports an unknown verb, or modifiers that the verb does not take.
func (s *Spec) Check() error {
	var allowed flags
	switch s.Verb {
	case 'c', 'p':
		allowed = leftAligned
	case 's':
		allowed = leftAligned | precise
	case 'd', 'i':
		allowed = leftAligned | plusSign | spaceSign | zeroPadded | precise
	case 'u':
		allowed = leftAligned | zeroPadded | precise
	case 'o', 'x', 'X':
		allowed = leftAligned | alternate | zeroPadded | precise
	case 'a', 'A', 'e', 'E', 'f', 'g', 'G':
		allowed = ^malformed
	case 'q':
		if !s.IsBare() {
			return errors.New("specifier '%q' cannot have modifiers")
		}
	default:
		return fmt.Errorf("invalid conversion '%%%s' to 'format'", strings.TrimSuffix(s.text, "\x00"))
	}
	if s.flags&^allowed != 0 {
		return fmt.Errorf("invalid conversion specification: '%%%s'", s.text)
	}
	return nil
}

// pad widens the text that begins at start. Zeros go at digits, or nowhere if it is negative.
func (s *Spec) pad(out []byte, start, digits int) []byte {
	missing := s.width - (len(out) - start)
	switch {
	case missing <= 0:
		return out
	case s.flags&leftAligned != 0:
		return insertRun(out, len(out), ' ', missing)
	case s.flags&zeroPadded != 0 && digits >= 0:
		return insertRun(out, digits, '0', missing)
	}
	return insertRun(out, start, ' ', missing)
}

func insertRun(out []byte, at int, filler byte, count int) []byte {
	out = slices.Grow(out, count)[:len(out)+count]
	copy(out[at+count:], out[at:])
	for i := range count {
		out[at+i] = filler
	}
	return out
}

func (s *Spec) appendSign(out []byte, negative bool) []byte {
	switch {
	case negative:
		return append(out, '-')
	case s.flags&plusSign != 0:
		return append(out, '+')
	case s.flags&spaceSign != 0:
		return append(out, ' ')
	}
	return out
}

// matchCase makes the text from start on upper case if the verb is.
func (s *Spec) matchCase(out []byte, start int) {
	if s.Verb >= 'a' {
		return
	}
	for i, b := range out[start:] {
		if b >= 'a' {
			out[start+i] = b - 'a' + 'A'
		}
	}
}

// AppendText converts for %s, %c and %p.
func (s *Spec) AppendText(out []byte, text string) []byte {
	if s.flags&precise != 0 {
		text = text[:min(len(text), s.precision)]
	}
	return s.pad(append(out, text...), len(out), -1)
}

// AppendInteger converts for %d, %i, %u, %o, %x and %X.
func (s *Spec) AppendInteger(out []byte, value int64) []byte {
	start, magnitude, base := len(out), uint64(value), 10
	switch s.Verb {
	case 'd', 'i':
		if out = s.appendSign(out, value < 0); value < 0 {
			magnitude = -magnitude
		}
	case 'o':
		base = 8
	case 'x', 'X':
		if base = 16; s.flags&alternate != 0 && value != 0 {
			out = append(out, "0x"...)
		}
	}
	digits, least := len(out), 1
	if s.flags&precise != 0 {
		least = s.precision
	}
	if magnitude != 0 {
		out = strconv.AppendUint(out, magnitude, base)
	}
	if base == 8 && s.flags&alternate != 0 {
		least = max(least, len(out)-digits+1)
	}
	if missing := least - (len(out) - digits); missing > 0 {
		out = insertRun(out, digits, '0', missing)
	}
	s.matchCase(out, start)
	if s.flags&precise != 0 {
		digits = -1
	}
	return s.pad(out, start, digits)
}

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
