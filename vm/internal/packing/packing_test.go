package packing

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// layout lists padding+size for each field that takes room, and then any error.
func layout(text string) string {
	var parts []string
	for format, offset := NewFormat(text), 0; format.More(); {
		field, err := format.Next(offset)
		if err != nil {
			return err.Error()
		}
		if offset += field.Padding + field.Size; field.Padding+field.Size > 0 {
			parts = append(parts, fmt.Sprintf("%d+%d", field.Padding, field.Size))
		}
	}
	return strings.Join(parts, " ")
}

var layouts = map[string]string{
	"bhi3jfd": "0+1 0+2 0+3 0+8 0+4 0+8",
	"!bi4bd":  "0+1 3+4 0+1 7+8",
	"!2bi8":   "0+1 1+8",
	"!bc3Xjx": "0+1 0+3 4+0 0+1",
	"b\x00y":  "0+1",
	"i17":     "integral size (17) out of limits [1,16]",
	"!4i3":    "format asks for alignment not power of 2",
	"Xz":      "invalid next option for option 'X'",
	"c":       "missing size for format option 'c'",
	"y":       "invalid format option 'y'",
}

func TestLayout(t *testing.T) {
	for text, want := range layouts {
		if got := layout(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestIntegerBytes(t *testing.T) {
	wide := Field{Kind: Signed, Size: 9, BigEndian: true}
	if got := string(wide.AppendInteger(nil, -2)); got != strings.Repeat("\xff", 8)+"\xfe" {
		t.Errorf("-2 is %q", got)
	}
	if _, err := wide.Integer("\x01" + strings.Repeat("\x00", 8)); err == nil {
		t.Error("2^64 was decoded")
	}
}

func FuzzFieldsRoundTrip(f *testing.F) {
	for text := range layouts {
		f.Add(text, int64(-129))
		f.Add(">"+text, int64(math.MaxInt8))
	}
	f.Fuzz(func(t *testing.T, text string, value int64) {
		for format, offset := NewFormat(text), 0; format.More(); {
			field, err := format.Next(offset)
			if err != nil {
				return
			}
			if field.Size < 0 || field.Size > MaxSize || field.Padding < 0 || field.Padding >= maxIntegerSize {
				t.Fatalf("%q has the field %+v", text, field)
			}
			offset += field.Padding + field.Size
			if field.Kind == Signed || field.Kind == Unsigned || field.Kind == Counted {
				decoded, err := field.Integer(string(field.AppendInteger(nil, value)))
				if err != nil || (decoded == value) != field.Holds(value) {
					t.Fatalf("%+v turns %d into %d, %v", field, value, decoded, err)
				}
			}
		}
	})
}
