package machine

import "github.com/neap-lua/neap/lower/ir"

// This file finds what error messages call the operands of an instruction.

// nameIn returns what a frame's instruction calls one of its operands.
func (t *Thread) nameIn(f *frame, operand int) ir.Name {
	if f.flags&nativeFrame != 0 || operand < 0 || t.function(f).prototype.Library {
		return ir.Name{}
	}
	fn := t.function(f)
	return fn.prototype.NameAt(fn.position(f)+1, operand)
}

func (t *Thread) operandName(operand int) ir.Name { return t.nameIn(t.frame(), operand) }

// calleeName returns what the frame at a depth calls a function that it calls.
func (t *Thread) calleeName(depth int32, how protocol) ir.Name {
	caller := &t.frames[depth]
	switch {
	case how.flags&tailCalled != 0:
		return ir.Name{}
	case how.flags&metamethod != 0:
		return ir.Name{Kind: "metamethod", Text: how.event.String()[len("__"):]}
	case depth > 0 && caller.flags&hidden != 0 && caller.below().event == EventGC:
		return ir.Name{Kind: "metamethod", Text: EventGC.String()}
	}
	return t.nameIn(caller, 0)
}

func describeName(name ir.Name) string {
	if name.Kind == "" {
		return ""
	}
	return " (" + name.Kind + " '" + name.Text + "')"
}

// failOnType raises an error about an operand of the running instruction, or about a value without a name if operand is negative.
func (t *Thread) failOnType(verb string, value Value, operand int) {
	t.fail("attempt to " + verb + " a " + t.typeName(value) + " value" + describeName(t.operandName(operand)))
}

func (t *Thread) failToCall(value Value, how protocol) {
	t.fail("attempt to call a " + t.typeName(value) + " value" + describeName(t.calleeName(t.depth(), how)))
}

func (t *Thread) failToCompare(left, right Value) {
	leftType, rightType := t.typeName(left), t.typeName(right)
	if leftType == rightType {
		t.fail("attempt to compare two " + leftType + " values")
	}
	t.fail("attempt to compare " + leftType + " with " + rightType)
}
