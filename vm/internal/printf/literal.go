package printf

import (
	"math"
	"strconv"
)

// QuotedLength bounds what AppendQuoted appends for a text.
func QuotedLength(text string) int {
	length := len(text) + len(`""`)
	for i := range len(text) {
		if b := text[i]; b == '"' || b == '\\' || isControl(b) {
			length += len("000")
		}
	}
	return length
}

func isControl(b byte) bool { return b < ' ' || b == 0x7f }

// AppendQuoted appends a string literal that Lua reads back as text.
func AppendQuoted(out []byte, text string) []byte {
	out = append(out, '"')
	for i := range len(text) {
		switch b := text[i]; {
		case b == '"' || b == '\\' || b == '\n':
			out = append(out, '\\', b)
		case !isControl(b):
			out = append(out, b)
		case i+1 < len(text) && text[i+1] >= '0' && text[i+1] <= '9':
			out = append(out, '\\', '0'+b/100, '0'+b/10%10, '0'+b%10)
		default:
			out = strconv.AppendUint(append(out, '\\'), uint64(b), 10)
		}
	}
	return append(out, '"')
}

// AppendIntegerLiteral appends a numeral that Lua reads back as value.
func AppendIntegerLiteral(out []byte, value int64) []byte {
	if value == math.MinInt64 { // its decimal digits would be read as a float
		return append(out, "0x8000000000000000"...)
	}
	return strconv.AppendInt(out, value, 10)
}

// AppendFloatLiteral appends an expression that Lua reads back as value.
func AppendFloatLiteral(out []byte, value float64) []byte {
	switch {
	case math.IsNaN(value):
		return append(out, "(0/0)"...)
	case math.IsInf(value, 1):
		return append(out, "1e9999"...)
	case math.IsInf(value, -1):
		return append(out, "-1e9999"...)
	}
	spec := Spec{Verb: 'a'}
	return spec.AppendFloat(out, value)
}
