// Package printf writes the conversions of string.format as the GNU C library's
// printf does in the C locale. Go's fmt differs in many corners.
//
// A conversion appends its text and then pads it in place. Widths and precisions
// have two digits, so no number takes more than MaxNumberLength bytes.
package printf

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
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
