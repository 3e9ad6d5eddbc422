// Package packing reads the format strings of string.pack, and encodes their integers.
//
// The native layout is that of a 64-bit little-endian machine on every host,
// so that packed data does not depend on where the VM runs.
package packing

import (
	"errors"
	"fmt"
	"math"
	"strings"
)

const (
	nativeAlignment = 8
	maxIntegerSize  = 16
	// MaxSize bounds the size of a field and of a whole format.
	MaxSize = math.MaxInt32
)

// Kind says what a field holds.
type Kind uint8

// The kinds of field.
const (
	Signed     Kind = iota
	Unsigned        // an integer
	Float           // of 4 or 8 bytes
	Fixed           // a string of exactly Size bytes
	Counted         // a string after its length, which takes Size bytes
	Terminated      // a string and a zero byte
	Filler          // Size zero bytes that stand for no value
)

// Field is one option of a format.
type Field struct {
	Kind      Kind
	BigEndian bool
	Size      int
	Padding   int // bytes that align the field
}

// AlignmentError is a fault that Lua blames on the format argument.
type AlignmentError string

func (e AlignmentError) Error() string { return string(e) }

// Format yields the fields of a format string in order.
type Format struct {
	rest         string
	bigEndian    bool
	maxAlignment int
}

// NewFormat starts reading text, which ends at a zero byte if it has one.
func NewFormat(text string) Format {
	if end := strings.IndexByte(text, 0); end >= 0 {
		text = text[:end]
	}
	return Format{rest: text, maxAlignment: 1}
}

// More reports whether any option is left.
func (f *Format) More() bool { return f.rest != "" }

// Next returns the next field, aligned for data of offset bytes so far.
// An option that only changes a setting is an empty filler.
func (f *Format) Next(offset int) (Field, error) {
	alignsOnly := f.rest[0] == 'X'
	field, err := f.option()
	alignment := field.Size
	if alignsOnly {
		var model Field
		if f.More() {
			model, err = f.option()
		}
		if alignment = model.Size; err == nil && (alignment == 0 || model.Kind == Fixed) {
			err = AlignmentError("invalid next option for option 'X'")
		}
	}
	if alignment = min(alignment, f.maxAlignment); err != nil || alignment <= 1 || field.Kind == Fixed {
		return field, err
	}
	if alignment&(alignment-1) != 0 {
		return field, AlignmentError("format asks for alignment not power of 2")
	}
	field.Padding = -offset & (alignment - 1)
	return field, nil
}

func (f *Format) option() (field Field, err error) {
	letter := f.rest[0]
	f.rest = f.rest[1:]
	field = Field{Kind: Signed, BigEndian: f.bigEndian}
	if letter < 'a' {
		field.Kind = Unsigned
	}
	switch letter {
	case 'b', 'B':
		field.Size = 1
	case 'h', 'H':
		field.Size = 2
	case 'l', 'L', 'j', 'J', 'T':
		field.Size = 8
	case 'i', 'I':
		field.Size, err = f.integerSize(4)
	case 'f':
		field.Kind, field.Size = Float, 4
	case 'd', 'n':
		field.Kind, field.Size = Float, 8
	case 's':
		field.Kind = Counted
		field.Size, err = f.integerSize(8)
	case 'c':
		if field.Kind, field.Size = Fixed, f.number(-1); field.Size < 0 {
			err = errors.New("missing size for format option 'c'")
		}
	case 'z':
		field.Kind = Terminated
	case 'x':
		field.Kind, field.Size = Filler, 1
	default:
		field.Kind, err = Filler, f.setting(letter)
	}
	return field, err
}

func (f *Format) setting(letter byte) (err error) {
	switch letter {
	case ' ', 'X':
	case '<', '=', '>':
		f.bigEndian = letter == '>'
	case '!':
		f.maxAlignment, err = f.integerSize(nativeAlignment)
	default:
		err = fmt.Errorf("invalid format option '%s'", []byte{letter})
	}
	return err
}

// number reads digits for as long as one more could not pass MaxSize.
func (f *Format) number(fallback int) int {
	value, digits := 0, 0
	for digits < len(f.rest) && f.rest[digits] >= '0' && f.rest[digits] <= '9' && value <= (MaxSize-9)/10 {
		value = value*10 + int(f.rest[digits]-'0')
		digits++
	}
	if f.rest = f.rest[digits:]; digits == 0 {
		return fallback
	}
	return value
}

func (f *Format) integerSize(fallback int) (int, error) {
	size := f.number(fallback)
	if size < 1 || size > maxIntegerSize {
		return 0, fmt.Errorf("integral size (%d) out of limits [1,%d]", size, maxIntegerSize)
	}
	return size, nil
}

// Holds reports whether an integer field or a length can represent value.
func (f Field) Holds(value int64) bool { return f.Size >= 8 || f.narrow(uint64(value)) == value }

// narrow returns the value of the low bytes that fit in the field.
func (f Field) narrow(bits uint64) int64 {
	unused := uint(64 - 8*min(f.Size, 8))
	if f.Kind == Signed {
		return int64(bits<<unused) >> unused
	}
	return int64(bits << unused >> unused)
}

// extension returns what fills the bytes above the eighth.
func (f Field) extension(value int64) byte {
	if f.Kind == Signed && value < 0 {
		return 0xff
	}
	return 0
}

// offset returns where the byte of a significance lies.
func (f Field) offset(significance int) int {
	if f.BigEndian {
		return f.Size - 1 - significance
	}
	return significance
}

// AppendInteger appends Size bytes.
func (f Field) AppendInteger(out []byte, value int64) []byte {
	var encoded [maxIntegerSize]byte
	for i := range min(f.Size, 8) {
		encoded[f.offset(i)] = byte(value >> (8 * i))
	}
	for i := 8; i < f.Size; i++ {
		encoded[f.offset(i)] = f.extension(value)
	}
	return append(out, encoded[:f.Size]...)
}

// Integer decodes the first Size bytes of data.
func (f Field) Integer(data string) (int64, error) {
	var bits uint64
	for i := range min(f.Size, 8) {
		bits |= uint64(data[f.offset(i)]) << (8 * i)
	}
	value := f.narrow(bits)
	for i := 8; i < f.Size; i++ {
		if data[f.offset(i)] != f.extension(value) {
			return 0, fmt.Errorf("%d-byte integer does not fit into Lua Integer", f.Size)
		}
	}
	return value, nil
}

// AppendFloat appends Size bytes.
func (f Field) AppendFloat(out []byte, value float64) []byte {
	if f.Size == 4 {
		return f.AppendInteger(out, int64(math.Float32bits(float32(value))))
	}
	return f.AppendInteger(out, int64(math.Float64bits(value)))
}

// Float decodes the first Size bytes of data.
func (f Field) Float(data string) float64 {
	bits, _ := f.Integer(data) // only wider fields can fail
	if f.Size == 4 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(uint64(bits))
}
