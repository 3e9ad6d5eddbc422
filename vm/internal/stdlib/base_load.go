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
		gather := &machine.Native{Call: gatherPieces}
		t.Return(gather.Value(), t.Arg(1))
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

// gatherPieces calls a reader function until it has no more text.
func gatherPieces(t *machine.Thread) int {
	for out := newBuilder(t); ; {
		t.Work(1)
		out.hold()
		piece := t.Call1(t.Arg(1))
		out.release()
		if piece.IsNil() || (piece.IsString() && piece.Str() == "") {
			return result(t, out.finish())
		}
		if !out.addValue(piece) {
			return throw(t, machine.Text("reader function must return a string"), 2)
		}
	}
}
