package stdlib

import "github.com/neap-lua/neap/vm/internal/machine"

func baseLoad(t *machine.Thread) int {
	source, isText := t.Arg(1).ToText()
	mode, environment := beforeZero(t.OptString(3, "bt")), t.Globals().Value()
	if t.ArgCount() >= 4 {
		environment = t.Arg(4)
	}
	name := source
	if !isText {
		name = "=(load)"
	}
	if name = t.OptString(2, name); !isText {
		t.CheckFunction(1)
		t.Return(newGatherer(t), t.Arg(1))
		if failure := t.ProtectedCall(1, 1, machine.Value{}); failure != nil {
			return t.Return(machine.Value{}, failure.Value)
		}
		source = t.Pop().Str()
	}
	chunk, err := t.Load(name, []byte(source), mode, environment)
	if err != nil {
		return refuse(t, err.Error())
	}
	return result(t, chunk)
}

// newGatherer returns a function that calls a reader until it has no more text.
// It does not nest the loop, so readers nest as deeply as in PUC Lua.
func newGatherer(t *machine.Thread) machine.Value {
	out := newBuilder(t)
	ask := func(t *machine.Thread) int {
		t.Work(1)
		out.hold()
		t.Push(t.Arg(1))
		return t.CallThen(0, 1)
	}
	take := func(t *machine.Thread) int {
		piece := t.Pop()
		out.release()
		if piece.IsNil() || (piece.IsString() && piece.Str() == "") {
			return result(t, out.finish())
		}
		if !out.addValue(piece) {
			return throw(t, machine.Text("reader function must return a string"), 2)
		}
		return ask(t)
	}
	return (&machine.Native{Call: ask, Continue: take}).Value()
}
