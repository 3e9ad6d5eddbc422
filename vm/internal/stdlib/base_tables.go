package stdlib

import "github.com/neap-lua/neap/vm/internal/machine"

// The basic functions that work on tables and metatables.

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
