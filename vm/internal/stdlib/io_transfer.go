package stdlib

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/neap-lua/neap/internal/number"
	"github.com/neap-lua/neap/vm/internal/machine"
	"github.com/neap-lua/neap/vm/internal/stream"
)

const (
	maxLineFormats   = 250
	maxNumeralLength = 200
)

// write writes the arguments from first on, and returns handle.
func write(t *machine.Thread, to *stream.Stream, first int, handle machine.Value) int {
	var err error
	for position := first; position <= t.ArgCount(); position++ {
		if value := t.Arg(position); value.IsNumber() && err == nil {
			out := newBuilder(t)
			out.addValue(value)
			_, err = to.Write(bytes.TrimSuffix(out.bytes, []byte(".0"))) // plain "%.14g", unlike tostring
			out.discard()
		} else if text := t.CheckString(position); err == nil {
			t.Work(len(text) / bytesPerStep)
			_, err = to.Write(unsafe.Slice(unsafe.StringData(text), len(text))) // a Writer never changes its input
		}
	}
	if err != nil {
		return fail(t, err)
	}
	return result(t, handle)
}

// reading is one call of read. An error ends the input, and is kept for the end of the call.
type reading struct {
	t    *machine.Thread
	from *stream.Stream
	err  error
}

// read reads by the formats in the arguments from first on.
func read(t *machine.Thread, from *stream.Stream, first int) int {
	r := reading{t: t, from: from}
	count, _ := r.pushAll(first)
	if r.err != nil {
		return fail(t, r.err)
	}
	return count
}

// pushAll pushes a value for each format, up to the first that is nil, and reports whether it read anything.
func (r *reading) pushAll(first int) (count int, found bool) {
	last := r.t.ArgCount()
	if first > last {
		line := r.line(false)
		return result(r.t, line), !line.IsNil()
	}
	needRoom(r.t, last-first+1, "too many arguments")
	for position := first; position <= last; position++ {
		value := r.byFormat(position)
		if r.t.Push(value); value.IsNil() {
			return position - first + 1, position > first
		}
	}
	return last - first + 1, true
}

func (r *reading) byFormat(position int) machine.Value {
	if r.t.Arg(position).IsNumber() {
		count := uint64(r.t.CheckInt(position))
		if len(r.peek()) == 0 {
			return machine.Value{}
		}
		return r.upTo(count)
	}
	format := strings.TrimPrefix(r.t.CheckString(position), "*")
	switch format[:min(len(format), 1)] {
	case "n":
		return r.numeral()
	case "l", "L":
		return r.line(format[0] == 'L')
	}
	checkArg(r.t, strings.HasPrefix(format, "a"), position, "invalid format")
	return r.upTo(math.MaxUint64)
}

func (r *reading) peek() (input []byte) {
	if r.err == nil {
		input, r.err = r.from.Peek()
	}
	return input
}

func (r *reading) upTo(count uint64) machine.Value {
	out := newBuilder(r.t)
	for count > 0 {
		input := r.peek()
		if len(input) == 0 {
			break
		}
		input = input[:min(count, uint64(len(input)))]
		out.addBytes(input)
		r.from.Skip(len(input))
		count -= uint64(len(input))
	}
	return out.finish()
}

func (r *reading) line(keepBreak bool) machine.Value {
	input := r.peek()
	if len(input) == 0 {
		return machine.Value{}
	}
	out := newBuilder(r.t)
	for ; len(input) > 0; input = r.peek() {
		if end := bytes.IndexByte(input, '\n'); end >= 0 {
			r.from.Skip(end + 1)
			if keepBreak {
				end++
			}
			out.addBytes(input[:end])
			break
		}
		out.addBytes(input)
		r.from.Skip(len(input))
	}
	return out.finish()
}

// numeral consumes the longest text that could begin a numeral, and converts it.
func (r *reading) numeral() machine.Value {
	for input := r.peek(); len(input) > 0 && strings.IndexByte(whiteSpace, input[0]) >= 0; input = r.peek() {
		r.t.Work(1)
		r.from.Skip(1)
	}
	text, tooLong := make([]byte, 0, maxNumeralLength), false
	take := func(choices string) bool {
		input := r.peek()
		if len(input) == 0 || strings.IndexByte(choices, input[0]) < 0 {
			return false
		}
		if tooLong = len(text) == maxNumeralLength; !tooLong {
			text = append(text, input[0])
			r.from.Skip(1)
		}
		return !tooLong
	}
	takeAll := func(choices string) (found bool) {
		for take(choices) {
			found = true
		}
		return found
	}
	const decimal = "0123456789"
	digits, marker := decimal, "eE"
	take("+-")
	hasDigits := take("0")
	if hasDigits && take("xX") {
		digits, marker, hasDigits = decimal+"abcdefABCDEF", "pP", false
	}
	hasDigits = takeAll(digits) || hasDigits
	if take(".") {
		hasDigits = takeAll(digits) || hasDigits
	}
	if hasDigits && take(marker) {
		take("+-")
		takeAll(decimal)
	}
	if parsed, ok := number.Parse(string(text)); ok && !tooLong {
		return machine.Number(parsed)
	}
	return machine.Value{}
}

func (l *ioLibrary) ioLines(t *machine.Thread) int {
	if t.Arg(1).IsNil() {
		t.SetTop(max(t.ArgCount(), 1))
		t.SetArg(1, l.input.value)
		return result(t, l.lines(t, false))
	}
	t.SetArg(1, l.mustOpen(t, checkName(t, 1), "r"))
	return t.Return(l.lines(t, true), machine.Value{}, machine.Value{}, t.Arg(1))
}

// lines returns an iterator over the file in the first argument, by the formats in the others.
func (l *ioLibrary) lines(t *machine.Thread, closeAtEnd bool) machine.Value {
	f := checkOpenFile(t)
	checkArg(t, t.ArgCount()-1 <= maxLineFormats, maxLineFormats+2, "too many arguments")
	arguments := slices.Clone(t.Args())
	iterate := func(t *machine.Thread) int {
		if f.stream == nil {
			t.Errorf("file is already closed")
		}
		t.SetTop(0)
		t.Return(arguments...)
		r := reading{t: t, from: f.stream}
		count, found := r.pushAll(2)
		if r.err != nil {
			t.Errorf("%s", Describe(r.err))
		}
		if found {
			return count
		}
		if closeAtEnd {
			l.abandon(f)
		}
		return 0
	}
	return NewClosure(t, iterate, 0, arguments...)
}
