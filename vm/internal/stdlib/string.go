package stdlib

import (
	"encoding/binary"
	"math"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// maxRepeatedLength is PUC Lua's limit for string.rep.
const maxRepeatedLength = math.MaxInt32

// OpenString returns the string library, and gives strings their metatable.
func OpenString(t *machine.Thread) *machine.Table {
	search := newSearcher()
	library := newLibrary(t, []machine.Native{
		{Name: "byte", Call: stringByte, Quick: quickByte},
		{Name: "char", Call: stringChar, Quick: quickChar},
		{Name: "dump", Call: stringDump},
		{Name: "find", Call: search.find},
		{Name: "format", Call: stringFormat},
		{Name: "gmatch", Call: search.gmatch},
		{Name: "gsub", Call: search.gsub},
		{Name: "len", Call: stringLen, Quick: quickLen},
		{Name: "lower", Call: caseChanger('A')},
		{Name: "match", Call: search.match},
		{Name: "rep", Call: stringRep},
		{Name: "reverse", Call: stringReverse},
		{Name: "sub", Call: stringSub, Quick: quickSub},
		{Name: "upper", Call: caseChanger('a')},
		{Name: "pack", Call: stringPack},
		{Name: "packsize", Call: stringPacksize},
		{Name: "unpack", Call: stringUnpack},
	})
	metatable := newLibrary(t, []machine.Native{
		arithmetic(machine.EventAdd), arithmetic(machine.EventSub), arithmetic(machine.EventMul),
		arithmetic(machine.EventMod), arithmetic(machine.EventPow), arithmetic(machine.EventDiv),
		arithmetic(machine.EventFloorDiv), arithmetic(machine.EventNegate),
	})
	metatable.SetField("__index", library.Value())
	t.SetMetatable(machine.Text(""), metatable)
	return library
}

// arithmetic returns the metamethod that lets numerals in strings take part in an operation.
func arithmetic(event machine.Event) machine.Native {
	name := event.String()
	return machine.Native{Name: name, Call: func(t *machine.Thread) int {
		left, right := t.Arg(1), t.Arg(2)
		payForNumeral(t, left)
		payForNumeral(t, right)
		x, leftIsNumber := left.ToNumber()
		y, rightIsNumber := right.ToNumber()
		if leftIsNumber && rightIsNumber {
			return result(t, t.Arith(event, x, y))
		}
		handler := t.Metafield(right, name)
		if right.IsString() || handler.IsNil() {
			t.Errorf("attempt to %s a '%s' with a '%s'", name[len("__"):], left.TypeName(), right.TypeName())
		}
		return result(t, t.Call1(handler, left, right))
	}}
}

// startOffset returns how many bytes precede a Lua position. It may exceed length.
func startOffset(position int64, length int) int {
	switch {
	case position > 0:
		return int(min(position-1, int64(length)+1))
	case position == 0:
		return 0
	}
	return int(max(int64(length)+position, 0))
}

// span clips the Lua positions first and last to a length, and returns them as offsets from 0.
func span(length int, first, last int64) (start, end int) {
	if last < 0 {
		last += int64(length) + 1
	}
	end = int(max(min(last, int64(length)), 0))
	return min(startOffset(first, length), end), end
}

func stringSub(t *machine.Thread) int {
	text := t.CheckString(1)
	start, end := span(len(text), t.CheckInt(2), t.OptInt(3, -1))
	if !t.Arg(1).IsString() {
		return result(t, t.String(text[start:end]))
	}
	return result(t, t.Substring(t.Arg(1), start, end))
}

func quickSub(t *machine.Thread, args []machine.Value) machine.Value {
	if len(args) < 2 || !args[0].IsString() || !args[1].IsInt() {
		return machine.Declined
	}
	last := int64(-1)
	if len(args) > 2 {
		if !args[2].IsInt() {
			return machine.Declined
		}
		last = args[2].Int()
	}
	text := args[0].Str()
	start, end := span(len(text), args[1].Int(), last)
	if end-start > longestUncounted {
		return machine.Declined
	}
	return t.String(text[start:end])
}

func stringByte(t *machine.Thread) int {
	text, first := t.CheckString(1), t.OptInt(2, 1)
	start, end := span(len(text), first, t.OptInt(3, first))
	part := text[start:end]
	needRoom(t, len(part), "string slice too long")
	for i := range len(part) {
		t.Push(machine.Int(int64(part[i])))
	}
	return len(part)
}

func quickByte(_ *machine.Thread, args []machine.Value) machine.Value {
	position := int64(1)
	switch {
	case len(args) == 1:
	case len(args) == 2 && args[1].IsInt(),
		len(args) == 3 && args[1].IsInt() && args[2].IsInt() && args[1].Int() == args[2].Int():
		position = args[1].Int()
	default:
		return machine.Declined
	}
	if args[0].IsString() {
		if text := args[0].Str(); uint64(position-1) < uint64(len(text)) {
			return machine.Int(int64(text[position-1]))
		}
	}
	return machine.Declined
}

func stringChar(t *machine.Thread) int {
	out := newBuilder(t)
	out.reserve(t.ArgCount())
	for position := 1; position <= t.ArgCount(); position++ {
		code := t.CheckInt(position)
		checkArg(t, uint64(code) <= math.MaxUint8, position, "value out of range")
		out.bytes = append(out.bytes, byte(code))
	}
	return result(t, out.finish())
}

func quickChar(t *machine.Thread, args []machine.Value) machine.Value {
	if len(args) != 1 || !args[0].IsInt() || uint64(args[0].Int()) > math.MaxUint8 {
		return machine.Declined
	}
	return t.Bytes([]byte{byte(args[0].Int())})
}

func stringDump(t *machine.Thread) int {
	t.CheckFunction(1)
	t.Errorf("unable to dump given function (Neap has no binary chunks)")
	return 0
}

func stringLen(t *machine.Thread) int { return result(t, integer(len(t.CheckString(1)))) }

func quickLen(_ *machine.Thread, args []machine.Value) machine.Value {
	if len(args) == 0 || !args[0].IsString() {
		return machine.Declined
	}
	return integer(len(args[0].Str()))
}

// caseChanger returns a function that flips the case of the 26 letters from first on.
func caseChanger(first byte) machine.Func {
	return func(t *machine.Thread) int {
		text := t.CheckString(1)
		t.Work(len(text) / bytesPerStep)
		return result(t, t.BuildString(len(text), func(out []byte) {
			copy(out, text)
			flipCase(out, first)
		}))
	}
}

// flipCase takes eight bytes at a time: adding to the low seven bits of each sets its top bit from a chosen value on.
func flipCase(text []byte, first byte) {
	const letters, ones, tops = 26, 0x0101010101010101, 0x8080808080808080
	fromFirst, pastLast := uint64(0x80-first)*ones, uint64(0x80-first-letters)*ones
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		low := word &^ tops
		isLetter := (low + fromFirst) &^ (low + pastLast) &^ word & tops
		binary.LittleEndian.PutUint64(text, word^isLetter>>2)
	}
	for i, b := range text {
		if b-first < letters {
			text[i] ^= 'a' ^ 'A'
		}
	}
}

func stringReverse(t *machine.Thread) int {
	text := t.CheckString(1)
	t.Work(len(text) / bytesPerStep)
	return result(t, t.BuildString(len(text), func(out []byte) {
		for ; len(text) >= 8; out, text = out[8:], text[:len(text)-8] {
			binary.BigEndian.PutUint64(out, binary.LittleEndian.Uint64([]byte(text[len(text)-8:])))
		}
		for i := range out {
			out[i] = text[len(text)-1-i]
		}
	}))
}

func stringRep(t *machine.Thread) int {
	text, count, separator := t.CheckString(1), t.CheckInt(2), t.OptString(3, "")
	period := int64(len(text) + len(separator))
	if count <= 0 || period == 0 {
		return result(t, machine.Text(""))
	}
	if period > maxRepeatedLength/count {
		t.Errorf("resulting string too large")
	}
	length := int(period*count) - len(separator)
	t.Work(length / bytesPerStep)
	return result(t, t.BuildString(length, func(out []byte) {
		filled := copy(out, text)
		filled += copy(out[filled:], separator)
		for filled < len(out) {
			filled += copy(out[filled:], out[:filled])
		}
	}))
}
