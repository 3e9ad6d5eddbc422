package stdlib

import (
	"strings"

	"github.com/neap-lua/neap/vm/internal/machine"
)

func debugGetinfo(t *machine.Thread) int {
	subject, first := subjectThread(t)
	options := t.OptString(first+1, "flnSrtu")
	checkArg(t, !strings.HasPrefix(options, ">"), first+1, "invalid option '>'")
	frame := machine.FrameInfo{Function: t.Arg(first), Line: -1}
	if !frame.Function.IsFunction() {
		var exists bool
		if frame, exists = subject.Frame(int(int32(t.CheckInt(first)))); !exists {
			return result(t, machine.Value{})
		}
	}
	options = beforeZero(options)
	t.Work(len(options))
	checkArg(t, strings.Trim(options, "SlunrtLf") == "", first+1, "invalid option")
	info := t.NewTable(0, 0)
	t.Push(info.Value())
	for _, option := range "SlunrtLf" {
		if strings.ContainsRune(options, option) {
			storeInfo(t, info, option, &frame)
		}
	}
	return 1
}

// storeInfo sets the fields that one option asks for.
func storeInfo(t *machine.Thread, info *machine.Table, option rune, frame *machine.FrameInfo) {
	switch option {
	case 'S':
		function := machine.Describe(frame.Function)
		info.SetField("source", copyOf(t, function.Source))
		info.SetField("short_src", t.String(function.ShortSource))
		info.SetField("linedefined", integer(function.Line))
		info.SetField("lastlinedefined", integer(function.LastLine))
		info.SetField("what", t.String(function.What))
	case 'l':
		info.SetField("currentline", integer(frame.Line))
	case 'u':
		function := machine.Describe(frame.Function)
		info.SetField("nups", integer(function.Upvalues))
		info.SetField("nparams", integer(function.Params))
		info.SetField("isvararg", machine.Bool(function.Variadic))
	case 'n':
		if frame.Name.Kind != "" {
			info.SetField("name", t.String(frame.Name.Text))
		}
		info.SetField("namewhat", t.String(frame.Name.Kind))
	case 'r':
		info.SetField("ftransfer", machine.Int(0))
		info.SetField("ntransfer", machine.Int(0))
	case 't':
		info.SetField("istailcall", machine.Bool(frame.TailCall))
	case 'L':
		info.SetField("activelines", activeLines(t, machine.Describe(frame.Function)))
	case 'f':
		info.SetField("func", frame.Function)
	}
}

func activeLines(t *machine.Thread, function machine.FunctionInfo) machine.Value {
	if function.What == "C" {
		return machine.Value{}
	}
	t.Work(len(function.Lines))
	lines := t.NewTable(0, 0)
	for _, line := range function.Lines {
		if line > 0 {
			lines.SetInt(int64(line), machine.Bool(true))
		}
	}
	if function.What == "Lua" { // PUC Lua ends each function with a return, even one that cannot be reached
		lines.SetInt(int64(function.LastLine), machine.Bool(true))
	}
	return lines.Value()
}
