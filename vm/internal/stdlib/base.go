package stdlib

import (
	"strings"

	"github.com/neap-lua/neap/vm/internal/machine"
)

// OpenBase puts the basic functions in the table of globals, and returns it.
func OpenBase(t *machine.Thread) *machine.Table {
	globals, names := t.Globals(), newTypeNames()
	t.Register(globals, []machine.Native{
		{Name: "assert", Call: baseAssert, Quick: quickAssert},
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
		{Name: "select", Call: baseSelect, Quick: quickSelect},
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

func quickAssert(_ *machine.Thread, args []machine.Value) machine.Value {
	if len(args) == 1 && args[0].Truthy() {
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

func tableOrNil(table *machine.Table) machine.Value {
	if table == nil {
		return machine.Value{}
	}
	return table.Value()
}

func baseGetmetatable(t *machine.Thread) int {
	t.CheckAny(1)
	return result(t, quickGetmetatable(t, t.Args()))
}

func quickGetmetatable(t *machine.Thread, args []machine.Value) machine.Value {
	if len(args) == 0 {
		return machine.Declined
	}
	if shown := t.Metamethod(args[0], machine.EventMetatable); !shown.IsNil() {
		return shown
	}
	return tableOrNil(t.Metatable(args[0]))
}

func checkMetatable(t *machine.Thread, position int) *machine.Table {
	if t.Arg(position).IsTable() {
		return t.Arg(position).Table()
	}
	if t.ArgCount() < position || !t.Arg(position).IsNil() {
		t.TypeError(position, "nil or table")
	}
	return nil
}

func baseSetmetatable(t *machine.Thread) int {
	object, metatable := t.CheckTable(1).Value(), checkMetatable(t, 2)
	if !t.Metamethod(object, machine.EventMetatable).IsNil() {
		t.Errorf("cannot change a protected metatable")
	}
	t.SetMetatable(object, metatable)
	return result(t, object)
}

func quickSetmetatable(t *machine.Thread, args []machine.Value) machine.Value {
	if len(args) != 2 || plainTable(args[0]) == nil || !args[1].IsTable() {
		return machine.Declined
	}
	t.SetMetatable(args[0], args[1].Table())
	return args[0]
}

func baseIpairs(t *machine.Thread) int {
	return t.Return(machine.IpairsStep.Value(), t.CheckAny(1), machine.Int(0))
}

func basePairs(t *machine.Thread) int {
	object := t.CheckAny(1)
	custom := t.Metamethod(object, machine.EventPairs)
	if custom.IsNil() {
		return t.Return(machine.Next.Value(), object, machine.Value{})
	}
	t.Return(custom, object)
	return t.CallThen(1, 3)
}

func baseRawequal(t *machine.Thread) int {
	if t.Arg(1).IsString() && t.Arg(2).IsString() {
		return result(t, machine.Bool(t.Equal(t.Arg(1), t.Arg(2)))) // which counts the work
	}
	return result(t, machine.Bool(t.CheckAny(1).RawEqual(t.CheckAny(2))))
}

func quickRawequal(_ *machine.Thread, args []machine.Value) machine.Value {
	if len(args) != 2 || args[0].IsString() {
		return machine.Declined
	}
	return machine.Bool(args[0].RawEqual(args[1]))
}

func baseRawlen(t *machine.Thread) int {
	if t.Arg(1).IsString() {
		return stringLen(t)
	}
	if !t.Arg(1).IsTable() {
		t.TypeError(1, "table or string")
	}
	return result(t, machine.Int(t.Arg(1).Table().Length()))
}

func baseRawget(t *machine.Thread) int { return result(t, t.CheckTable(1).Get(t.CheckAny(2))) }

func quickRawget(_ *machine.Thread, args []machine.Value) machine.Value {
	if len(args) != 2 || !args[0].IsTable() {
		return machine.Declined
	}
	return args[0].Table().Get(args[1])
}

func baseRawset(t *machine.Thread) int {
	t.CheckTable(1).Set(t.CheckAny(2), t.CheckAny(3))
	return result(t, t.Arg(1))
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

func quickSelect(_ *machine.Thread, args []machine.Value) machine.Value {
	if len(args) > 0 && asksForCount(args[0]) {
		return integer(len(args) - 1)
	}
	return machine.Declined
}
