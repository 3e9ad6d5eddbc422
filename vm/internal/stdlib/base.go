package stdlib

import (
	"strings"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// OpenBase puts the basic functions in the table of globals, and returns it.
func OpenBase(t *machine.Thread) *machine.Table {
	globals, names := t.Globals(), newTypeNames()
	t.Register(globals, []machine.Native{
		{Name: "assert", Call: baseAssert, Quick: quickAssert, First: firstOfAssert},
		{Name: "collectgarbage", Call: newCollectorSettings().collectgarbage},
		{Name: "error", Call: baseError},
		{Name: "getmetatable", Call: baseGetmetatable, Quick: quickGetmetatable},
		{Name: "ipairs", Call: baseIpairs},
		{Name: "load", Call: baseLoad},
		{Name: "pairs", Call: basePairs},
		{Name: "print", Call: basePrint},
		{Name: "warn", Call: baseWarn},
		{Name: "rawequal", Call: baseRawequal, Quick: quickRawequal},
		{Name: "rawlen", Call: baseRawlen},
		{Name: "rawget", Call: baseRawget, Quick: quickRawget},
		{Name: "rawset", Call: baseRawset},
		{Name: "select", Call: baseSelect, Quick: quickSelect, First: firstOfSelect},
		{Name: "setmetatable", Call: baseSetmetatable, Quick: quickSetmetatable},
		{Name: "tonumber", Call: baseTonumber, Quick: quickTonumber},
		{Name: "tostring", Call: baseTostring, Quick: quickTostring},
		names.native(),
	})
	globals.SetField("next", machine.Next.Value())
	globals.SetField("pcall", machine.Pcall.Value())
	globals.SetField("xpcall", machine.Xpcall.Value())
	globals.SetField("_VERSION", machine.Text("Lua 5.4"))
	return globals
}

// typeNames holds the results of type, by kind.
type typeNames [machine.KindLight + 1]machine.Value

func newTypeNames() *typeNames {
	names := new(typeNames)
	for kind := range names {
		names[kind] = machine.Text(machine.Kind(kind).String())
	}
	return names
}

func (names *typeNames) native() machine.Native {
	return machine.Native{
		Name: "type",
		Call: func(t *machine.Thread) int { return result(t, names[t.CheckAny(1).Kind()]) },
		Quick: func(_ *machine.Thread, args []machine.Value) machine.Value {
			if len(args) == 0 {
				return machine.Declined
			}
			return names[args[0].Kind()]
		},
	}
}

func baseAssert(t *machine.Thread) int {
	if t.CheckAny(1).Truthy() {
		return t.ArgCount()
	}
	if t.ArgCount() == 1 {
		return throw(t, machine.Text("assertion failed!"), 1)
	}
	return throw(t, t.Arg(2), 1)
}

func quickAssert(t *machine.Thread, args []machine.Value) machine.Value {
	if len(args) > 1 {
		return machine.Declined
	}
	return firstOfAssert(t, args)
}

func firstOfAssert(_ *machine.Thread, args []machine.Value) machine.Value {
	if len(args) > 0 && args[0].Truthy() {
		return args[0]
	}
	return machine.Declined
}

func baseError(t *machine.Thread) int { return throw(t, t.Arg(1), int(int32(t.OptInt(2, 1)))) }

// throw raises a value. A string is prefixed with the position of a level of the stack.
func throw(t *machine.Thread, problem machine.Value, level int) int {
	if problem.IsString() && level > 0 {
		if where := t.Where(level); where != "" {
			out := newBuilder(t)
			out.add(where)
			out.add(problem.Str())
			problem = out.finish()
		}
	}
	return t.Throw(problem)
}

func asksForCount(selector machine.Value) bool {
	return selector.IsString() && strings.HasPrefix(selector.Str(), "#")
}

func baseSelect(t *machine.Thread) int {
	count := int64(t.ArgCount() - 1)
	if asksForCount(t.Arg(1)) {
		return result(t, machine.Int(count))
	}
	index := t.CheckInt(1)
	checkArg(t, index != 0 && index >= -count, 1, "index out of range")
	if index < 0 {
		return int(-index)
	}
	return int(max(count-index+1, 0))
}

func firstOfSelect(_ *machine.Thread, args []machine.Value) machine.Value {
	if len(args) > 1 && args[0].IsInt() && uint64(args[0].Int()-1) < uint64(len(args)-1) {
		return args[args[0].Int()]
	}
	return machine.Declined
}

func quickSelect(_ *machine.Thread, args []machine.Value) machine.Value {
	if len(args) > 0 && asksForCount(args[0]) {
		return integer(len(args) - 1)
	}
	return machine.Declined
}
