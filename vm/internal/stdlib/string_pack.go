package stdlib

import (
	"errors"
	"strings"

	"github.com/neap-lua/neap/vm/internal/machine"
	"github.com/neap-lua/neap/vm/internal/packing"
)

func checkFormat(t *machine.Thread) packing.Format {
	text := t.CheckString(1)
	t.Work(len(text))
	return packing.NewFormat(text)
}

func nextField(t *machine.Thread, format *packing.Format, offset int) packing.Field {
	field, err := format.Next(offset)
	if err != nil {
		_, isAlignment := errors.AsType[packing.AlignmentError](err)
		checkArg(t, !isAlignment, 1, err.Error())
		raise(t, err)
	}
	return field
}

func stringPack(t *machine.Thread) int {
	format, out := checkFormat(t), newBuilder(t)
	for position := 1; format.More(); {
		field := nextField(t, &format, len(out.bytes))
		out.addZeros(field.Padding)
		if field.Kind == packing.Filler {
			out.addZeros(field.Size)
			continue
		}
		if position++; position == t.ArgCount()+1 {
			t.Push(machine.Value{}) // PUC Lua calls a missing argument nil here
		}
		out.pack(field, position)
	}
	return result(t, out.finish())
}

func (b *builder) pack(field packing.Field, position int) {
	t := b.t
	if field.Kind != packing.Fixed {
		b.reserve(field.Size)
	}
	switch field.Kind {
	case packing.Signed:
		b.packInteger(field, t.CheckInt(position), position, "integer overflow")
	case packing.Unsigned:
		b.packInteger(field, t.CheckInt(position), position, "unsigned overflow")
	case packing.Float:
		b.bytes = field.AppendFloat(b.bytes, t.CheckFloat(position))
	case packing.Fixed:
		text := t.CheckString(position)
		checkArg(t, len(text) <= field.Size, position, "string longer than given size")
		b.add(text)
		b.addZeros(field.Size - len(text))
	case packing.Counted:
		text := t.CheckString(position)
		b.packInteger(field, int64(len(text)), position, "string length does not fit in given size")
		b.add(text)
	default:
		text := t.CheckString(position)
		checkNoZeros(t, text, position)
		b.add(text)
		b.addZeros(1)
	}
}

func (b *builder) packInteger(field packing.Field, value int64, position int, overflow string) {
	checkArg(b.t, field.Holds(value), position, overflow)
	b.bytes = field.AppendInteger(b.bytes, value)
}

func stringPacksize(t *machine.Thread) int {
	format, size := checkFormat(t), 0
	for format.More() {
		field := nextField(t, &format, size)
		checkArg(t, field.Kind != packing.Counted && field.Kind != packing.Terminated, 1, "variable-length format")
		checkArg(t, field.Padding+field.Size <= packing.MaxSize-size, 1, "format result too large")
		size += field.Padding + field.Size
	}
	return result(t, integer(size))
}

func stringUnpack(t *machine.Thread) int {
	format, data := checkFormat(t), t.CheckString(2)
	offset, count := startOffset(t.OptInt(3, 1), len(data)), 0
	checkArg(t, offset <= len(data), 3, "initial position out of string")
	for format.More() {
		field := nextField(t, &format, offset)
		checkArg(t, field.Padding+field.Size <= len(data)-offset, 2, "data string too short")
		offset += field.Padding
		if field.Kind != packing.Filler {
			needRoom(t, 2, "too many results")
			value, extra := unpackField(t, field, data[offset:])
			t.Push(value)
			offset += extra
			count++
		}
		offset += field.Size
	}
	t.Push(integer(offset + 1))
	return count + 1
}

// unpackField also returns how many bytes the value takes beyond the field's size.
func unpackField(t *machine.Thread, field packing.Field, data string) (value machine.Value, extra int) {
	switch field.Kind {
	case packing.Float:
		return machine.Float(field.Float(data)), 0
	case packing.Fixed:
		return copyOf(t, data[:field.Size]), 0
	case packing.Terminated:
		length := strings.IndexByte(data, 0)
		checkArg(t, length >= 0, 2, "unfinished string for format 'z'")
		return copyOf(t, data[:length]), length + 1
	}
	decoded, err := field.Integer(data)
	raise(t, err)
	if field.Kind != packing.Counted {
		return machine.Int(decoded), 0
	}
	data = data[field.Size:]
	checkArg(t, uint64(decoded) <= uint64(len(data)), 2, "data string too short")
	return copyOf(t, data[:decoded]), int(decoded)
}
