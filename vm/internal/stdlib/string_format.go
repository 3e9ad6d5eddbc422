package stdlib

import (
	"strconv"
	"strings"

	"github.com/neap-lua/neap/vm/internal/machine"
	"github.com/neap-lua/neap/vm/internal/printf"
)

func stringFormat(t *machine.Thread) int {
	format, count := t.CheckString(1), t.ArgCount()
	out := newBuilder(t)
	for position := 1; ; {
		literal := strings.IndexByte(format, '%')
		if literal < 0 {
			out.add(format)
			return result(t, out.finish())
		}
		out.add(format[:literal])
		if format = format[literal+1:]; format != "" && format[0] == '%' {
			out.add("%")
			format = format[1:]
			continue
		}
		position++
		checkArg(t, position <= count, position, "no value")
		spec, length, err := printf.Parse(format)
		raise(t, err)
		format = format[length:]
		t.Work(1)
		out.convert(&spec, position)
	}
}

// convert appends one argument. Whether a bad argument or a bad specification is reported first follows PUC Lua.
func (b *builder) convert(spec *printf.Spec, position int) {
	t := b.t
	b.reserve(printf.MaxNumberLength)
	switch spec.Verb {
	case 'd', 'i', 'u', 'o', 'x', 'X':
		value := t.CheckInt(position)
		raise(t, spec.Check())
		b.bytes = spec.AppendInteger(b.bytes, value)
	case 'e', 'E', 'f', 'g', 'G':
		value := t.CheckFloat(position)
		raise(t, spec.Check())
		b.bytes = spec.AppendFloat(b.bytes, value)
	case 's':
		b.convertText(spec, position)
	default:
		raise(t, spec.Check())
		b.convertRare(spec, position)
	}
}

func (b *builder) convertText(spec *printf.Spec, position int) {
	t := b.t
	text := b.text(t.Arg(position)).Str()
	if spec.IsBare() {
		b.add(text)
		return
	}
	checkNoZeros(t, text, position)
	raise(t, spec.Check())
	b.reserve(len(text))
	b.bytes = spec.AppendText(b.bytes, text)
}

func checkNoZeros(t *machine.Thread, text string, position int) {
	t.Work(len(text) / bytesPerStep)
	checkArg(t, strings.IndexByte(text, 0) < 0, position, "string contains zeros")
}

func (b *builder) convertRare(spec *printf.Spec, position int) {
	t := b.t
	switch spec.Verb {
	case 'c':
		b.bytes = spec.AppendText(b.bytes, string([]byte{byte(t.CheckInt(position))}))
	case 'p':
		b.bytes = spec.AppendText(b.bytes, addressText(t.Arg(position)))
	case 'q':
		b.addLiteral(position)
	default:
		b.bytes = spec.AppendFloat(b.bytes, t.CheckFloat(position))
	}
}

func addressText(value machine.Value) string {
	if address := value.Address(); address != 0 {
		return "0x" + strconv.FormatUint(uint64(address), 16)
	}
	return "(null)"
}

func (b *builder) addLiteral(position int) {
	switch value := b.t.Arg(position); {
	case value.IsString():
		b.reserve(printf.QuotedLength(value.Str()))
		b.bytes = printf.AppendQuoted(b.bytes, value.Str())
	case value.IsInt():
		b.bytes = printf.AppendIntegerLiteral(b.bytes, value.Int())
	case value.IsFloat():
		b.bytes = printf.AppendFloatLiteral(b.bytes, value.Float())
	case value.IsNil() || value.Kind() == machine.KindBoolean:
		b.add(b.t.ToString(value).Str())
	default:
		b.t.ArgError(position, "value has no literal form")
	}
}
