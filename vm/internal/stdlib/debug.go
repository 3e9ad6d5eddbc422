package stdlib

import (
	"io"
	"strings"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// OpenDebug returns the debug library.
func (h *Host) OpenDebug(t *machine.Thread) *machine.Table {
	const nestingLimit = 200 // all that is left of setcstacklimit is to report it
	return newLibrary(t, []machine.Native{
		{Name: "debug", Call: h.debugDebug},
		{Name: "getuservalue", Call: debugGetuservalue},
		{Name: "gethook", Call: debugGethook},
		{Name: "getinfo", Call: debugGetinfo},
		{Name: "getlocal", Call: refuseLocals},
		{Name: "getregistry", Call: func(t *machine.Thread) int { return result(t, t.Registry().Value()) }},
		{Name: "getmetatable", Call: func(t *machine.Thread) int { return result(t, tableOrNil(t.Metatable(t.CheckAny(1)))) }},
		{Name: "getupvalue", Call: debugGetupvalue},
		{Name: "upvaluejoin", Call: debugUpvaluejoin},
		{Name: "upvalueid", Call: debugUpvalueid},
		{Name: "setuservalue", Call: debugSetuservalue},
		{Name: "sethook", Call: debugSethook},
		{Name: "setlocal", Call: refuseLocals},
		{Name: "setmetatable", Call: debugSetmetatable},
		{Name: "setupvalue", Call: debugSetupvalue},
		{Name: "traceback", Call: debugTraceback},
		{Name: "setcstacklimit", Call: func(t *machine.Thread) int { t.CheckInt(1); return result(t, machine.Int(nestingLimit)) }},
	})
}

// subjectThread returns the thread in an optional first argument, and the position of the argument after it.
func subjectThread(t *machine.Thread) (*machine.Thread, int) {
	if co := t.Arg(1).Thread(); co != nil {
		return co, 2
	}
	return t, 1
}

// debugDebug runs lines of the standard input until one says "cont".
func (h *Host) debugDebug(t *machine.Thread) int {
	say := func(text string) { _, _ = io.WriteString(t.State().Stderr, text) } // there is nowhere else to complain
	for input := (reading{t: t, from: h.Stdin}); ; t.SetTop(0) {
		say("lua_debug> ")
		line := input.line(false)
		if line.IsNil() || line.Str() == "cont" {
			return 0
		}
		command, err := t.Load("=(debug command)", []byte(line.Str()), "bt", t.Globals().Value())
		if err != nil {
			say(err.Error() + "\n")
			continue
		}
		t.Push(command)
		if failure := t.ProtectedCall(0, 0, machine.Value{}); failure != nil {
			say(t.ToString(failure.Value).Str() + "\n")
		}
	}
}

func refuseLocals(t *machine.Thread) int {
	t.Errorf("local variables are not available to the debug library in Neap")
	return 0
}

func debugSetmetatable(t *machine.Thread) int {
	t.SetMetatable(t.Arg(1), checkMetatable(t, 2))
	return result(t, t.Arg(1))
}

// userValue returns a slot of the first argument, or nil if it has no such slot.
func userValue(t *machine.Thread, index int64) *machine.Value {
	if userdata := t.Arg(1).Userdata(); userdata != nil && uint64(index-1) < uint64(len(userdata.Values)) {
		return &userdata.Values[index-1]
	}
	return nil
}

func debugGetuservalue(t *machine.Thread) int {
	if slot := userValue(t, t.OptInt(2, 1)); slot != nil {
		return t.Return(*slot, machine.Bool(true))
	}
	return result(t, machine.Value{})
}

func debugSetuservalue(t *machine.Thread) int {
	slot := userValue(t, t.OptInt(3, 1))
	if t.Arg(1).Userdata() == nil {
		t.TypeError(1, "userdata")
	}
	if value := t.CheckAny(2); slot != nil {
		*slot = value
		return result(t, t.Arg(1))
	}
	return result(t, machine.Value{})
}

// checkUpvalue reads a function and, after it, the number of an upvalue that it may not have.
func checkUpvalue(t *machine.Thread, position int) (machine.Value, int) {
	index := int(int32(t.CheckInt(position + 1)))
	t.CheckFunction(position)
	return t.Arg(position), index
}

func debugGetupvalue(t *machine.Thread) int {
	name, cell := machine.Upvalue(checkUpvalue(t, 1))
	if cell == nil {
		return 0
	}
	return t.Return(t.String(name), *cell)
}

func debugSetupvalue(t *machine.Thread) int {
	t.CheckAny(3)
	name, cell := machine.Upvalue(checkUpvalue(t, 1))
	if cell == nil {
		return 0
	}
	*cell = t.Arg(t.ArgCount())
	return result(t, t.String(name))
}

func debugUpvalueid(t *machine.Thread) int { return result(t, machine.UpvalueID(checkUpvalue(t, 1))) }

func debugUpvaluejoin(t *machine.Thread) int {
	existing := func(position int) (machine.Value, int) {
		function, index := checkUpvalue(t, position)
		checkArg(t, !machine.UpvalueID(function, index).IsNil(), position+1, "invalid upvalue index")
		return function, index
	}
	target, targetIndex := existing(1)
	source, sourceIndex := existing(3)
	checkArg(t, target.Native() == nil, 1, "Lua function expected")
	checkArg(t, source.Native() == nil, 3, "Lua function expected")
	machine.JoinUpvalue(target, targetIndex, source, sourceIndex)
	return 0
}

func debugSethook(t *machine.Thread) int {
	subject, first := subjectThread(t)
	var hook machine.Hook
	if !t.Arg(first).IsNil() {
		events := t.CheckString(first + 1)
		t.CheckFunction(first)
		checkArg(t, !strings.ContainsAny(events, "crl"), first+1, "call, return and line hooks are not available in Neap")
		if count := int(int32(t.OptInt(first+2, 0))); count > 0 {
			hook = machine.Hook{Function: t.Arg(first), Count: count}
		}
	}
	subject.SetHook(hook)
	return 0
}

func debugGethook(t *machine.Thread) int {
	subject, _ := subjectThread(t)
	if hook := subject.Hook(); !hook.Function.IsNil() {
		return t.Return(hook.Function, machine.Text(""), integer(hook.Count))
	}
	return result(t, machine.Value{})
}

func debugTraceback(t *machine.Thread) int {
	subject, first := subjectThread(t)
	message, isText := t.Arg(first).ToText()
	if !isText && !t.Arg(first).IsNil() {
		return result(t, t.Arg(first))
	}
	var level int64
	if subject == t {
		level = 1
	}
	out := newBuilder(t)
	if isText {
		out.add(message)
		out.add("\n")
	}
	out.add(t.Traceback(subject, "", int(int32(t.OptInt(first+1, level)))))
	return result(t, out.finish())
}
