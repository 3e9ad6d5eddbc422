// Package strftime formats times for os.date as the GNU C library does in the C locale.
package strftime

import (
	"strconv"
	"strings"
	"time"
)

// MaxConversionLength bounds what one conversion appends.
const MaxConversionLength = 64

// AppendConversion converts the specifier at the start of format, which follows
// a '%'. It returns the length of the specifier, or 0 if there is no valid one.
func AppendConversion(out []byte, format string, t time.Time) ([]byte, int) {
	if format == "" {
		return out, 0
	}
	length := 1
	if len(format) > 1 { // the C locale has no alternative forms
		if (format[0] == 'E' && strings.IndexByte("cCxXyY", format[1]) >= 0) ||
			(format[0] == 'O' && strings.IndexByte("deHImMSuUVwWy", format[1]) >= 0) {
			length = 2
		}
	}
	letter := format[length-1]
	if value, width := numeric(letter, t); width != 0 {
		return appendPadded(out, value, width), length
	}
	if text := textual(letter, t); text != "" {
		return append(out, text...), length
	}
	parts := composite(letter)
	if parts == "" {
		return out, 0
	}
	for i := range len(parts) {
		if parts[i] < 'A' {
			out = append(out, parts[i])
		} else {
			out, _ = AppendConversion(out, parts[i:i+1], t)
		}
	}
	return out, length
}

// composite returns the conversions and punctuation that a letter abbreviates.
func composite(letter byte) string {
	switch letter {
	case 'c':
		return "a b e T Y"
	case 'D', 'x':
		return "m/d/y"
	case 'F':
		return "Y-m-d"
	case 'r':
		return "I:M:S p"
	case 'R':
		return "H:M"
	case 'T', 'X':
		return "H:M:S"
	}
	return ""
}

func textual(letter byte, t time.Time) string {
	switch letter {
	case 'a':
		return t.Weekday().String()[:3]
	case 'A':
		return t.Weekday().String()
	case 'b', 'h':
		return t.Month().String()[:3]
	case 'B':
		return t.Month().String()
	case 'e':
		return t.Format("_2")
	case 'p':
		return t.Format("PM")
	case 'z':
		return t.Format("-0700")
	case 'Z':
		return t.Format("MST")
	case 'n':
		return "\n"
	case 't':
		return "\t"
	case '%':
		return "%"
	}
	return ""
}

// numeric returns a number and its least count of digits, which is 0 for other letters.
func numeric(letter byte, t time.Time) (value, width int) {
	switch letter {
	case 'C':
		return (t.Year() - yearOfCentury(t.Year())) / 100, 1
	case 'y':
		return yearOfCentury(t.Year()), 2
	case 'Y':
		return t.Year(), 1
	case 'm':
		return int(t.Month()), 2
	case 'd':
		return t.Day(), 2
	case 'j':
		return t.YearDay(), 3
	case 'H':
		return t.Hour(), 2
	case 'I':
		return (t.Hour()+11)%12 + 1, 2
	case 'M':
		return t.Minute(), 2
	case 'S':
		return t.Second(), 2
	}
	return weekly(letter, t)
}

func weekly(letter byte, t time.Time) (value, width int) {
	sinceSunday := int(t.Weekday())
	sinceMonday := (sinceSunday + 6) % 7
	isoYear, isoWeek := t.ISOWeek()
	switch letter {
	case 'w':
		return sinceSunday, 1
	case 'u':
		return sinceMonday + 1, 1
	case 'U':
		return (t.YearDay() + 6 - sinceSunday) / 7, 2
	case 'W':
		return (t.YearDay() + 6 - sinceMonday) / 7, 2
	case 'V':
		return isoWeek, 2
	case 'g':
		return yearOfCentury(isoYear), 2
	case 'G':
		return isoYear, 1
	}
	return 0, 0
}

func yearOfCentury(year int) int { return (year%100 + 100) % 100 }

func appendPadded(out []byte, value, width int) []byte {
	for limit := 10; width > 1; width, limit = width-1, limit*10 {
		if value < limit {
			out = append(out, '0')
		}
	}
	return strconv.AppendInt(out, int64(value), 10)
}
