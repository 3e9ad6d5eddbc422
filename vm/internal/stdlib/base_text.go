package stdlib

import (
	"strings"

	"github.com/neap-lua/neap/internal/number"
	"github.com/neap-lua/neap/vm/internal/machine"
)

func baseTonumber(t *machine.Thread) int {
	if payForNumeral(t, t.Arg(1)); t.Arg(2).IsNil() {
		return result(t, numberOrNil(t.CheckAny(1)))
	}
	base := t.CheckInt(2)
	if !t.Arg(1).IsString() {
		t.TypeError(1, "string")
	}
	checkArg(t, base >= 2 && base <= 36, 2, "base out of range")
	return result(t, parseInBase(t.Arg(1).Str(), uint64(base)))
}

// payForNumeral reports the work of converting a value to a number.
func payForNumeral(t *machine.Thread, value machine.Value) {
	if value.IsString() {
		t.Work(len(value.Str()) / valuesPerStep)
	}
}

func numberOrNil(value machine.Value) machine.Value {
	if converted, ok := value.ToNumber(); ok {
		return converted
	}
	return machine.Value{}
}

func quickTonumber(_ *machine.Thread, args []machine.Value) machine.Value {
	if len(args) != 1 || (args[0].IsString() && len(args[0].Str()) > longestUncounted) {
		return machine.Declined
	}
	return numberOrNil(args[0])
}

// parseInBase returns an integer, which wraps around, or nil.
func parseInBase(text string, base uint64) machine.Value {
	digits, negative := strings.CutPrefix(strings.Trim(text, whiteSpace), "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	if digits == "" {
		return machine.Value{}
	}
	var value uint64
	for i := range len(digits) {
		digit := number.Digit(digits[i])
		if digit >= base {
			return machine.Value{}
		}
		value = value*base + digit
	}
	if negative {
		value = -value
	}
	return machine.Int(int64(value))
}

func baseTostring(t *machine.Thread) int { return result(t, t.ToString(t.CheckAny(1))) }

func quickTostring(t *machine.Thread, args []machine.Value) machine.Value {
	if len(args) != 1 || !t.Metamethod(args[0], machine.EventToString).IsNil() {
		return machine.Declined
	}
	return t.ToString(args[0])
}

// basePrint writes a line in one piece, unless a __tostring that may print comes between.
func basePrint(t *machine.Thread) int {
	out := newBuilder(t)
	emit := func() {
		t.Work(1 + len(out.bytes)/bytesPerStep)
		_, _ = t.State().Stdout.Write(out.bytes) // print has no way to report a failure
		out.bytes = out.bytes[:0]
	}
	for position := 1; position <= t.ArgCount(); position++ {
		value := t.Arg(position)
		if t.Metatable(value) != nil && !t.Metamethod(value, machine.EventToString).IsNil() {
			if position > 1 {
				emit()
			}
			value = out.text(value)
		}
		if position > 1 {
			out.add("\t")
		}
		if !out.addValue(value) {
			out.add(t.ToString(value).Str())
		}
	}
	out.add("\n")
	emit()
	out.discard()
	return 0
}

func baseWarn(t *machine.Thread) int {
	out, state := newBuilder(t), t.State()
	for position := 1; position <= max(t.ArgCount(), 1); position++ {
		out.add(t.CheckString(position))
	}
	switch text := out.finish().Str(); {
	case t.ArgCount() > 1 || !strings.HasPrefix(text, "@"):
		state.Warn(text)
	case text == "@on" || text == "@off":
		state.Warnings = text == "@on"
	}
	return 0
}
