package machine

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower/ir"
)

// FrameInfo describes one level of a thread's stack.
type FrameInfo struct {
	Function Value
	Line     int     // -1 in a library function
	Name     ir.Name // what its caller called it, if that is known
	TailCall bool
}

// FunctionInfo describes a function as debug.getinfo does.
type FunctionInfo struct {
	Source, ShortSource string
	What                string // "Lua", "main" or "C"
	Line, LastLine      int
	Params, Upvalues    int
	Variadic            bool
	Lines               []int32 // of each word of its code
}

// visibleClosure returns a Lua function that is not part of Neap's library, or nil.
func visibleClosure(function Value) *closure {
	if !function.isClosure() || function.closure().function.prototype.Library {
		return nil
	}
	return function.closure()
}

// Describe describes a function.
func Describe(function Value) FunctionInfo {
	c := visibleClosure(function)
	if c == nil {
		return FunctionInfo{Source: "=[C]", ShortSource: "[C]", What: "C", Line: -1, LastLine: -1, Variadic: true}
	}
	p := c.function.prototype
	info := FunctionInfo{
		Source: p.Source, ShortSource: frontend.ShortSource(p.Source), What: "Lua", Line: int(p.Line), LastLine: int(p.LastLine),
		Params: p.Params, Upvalues: len(p.Upvalues), Variadic: p.Variadic, Lines: p.Lines,
	}
	if p.Line == 0 {
		info.What = "main"
	}
	return info
}

// Upvalue returns the name and the cell of a function's upvalue, counting from 1, or a nil cell.
func Upvalue(function Value, number int) (name string, cell *Value) {
	c := visibleClosure(function)
	if c == nil || number < 1 || number > len(c.cells()) {
		return "", nil
	}
	return c.function.prototype.Upvalues[number-1], c.cells()[number-1]
}

// UpvalueID returns a light userdata that identifies an upvalue, or nil.
func UpvalueID(function Value, number int) Value {
	if _, cell := Upvalue(function, number); cell != nil {
		return cellValue(cell)
	}
	if native := function.Native(); native != nil && number >= 1 && number <= len(native.Upvalues) {
		return cellValue(&native.Upvalues[number-1])
	}
	return Value{}
}

// JoinUpvalue makes one function's upvalue the same as another's. Both have to exist.
func JoinUpvalue(function Value, number int, source Value, sourceNumber int) {
	function.closure().cells()[number-1] = source.closure().cells()[sourceNumber-1]
}

// position returns the index of a word of the instruction that a frame is running.
func (fn *function) position(f *frame) int32 {
	return max(int32((f.pc-uintptr(fn.code))/wordSize)-1, 0)
}

// varargs returns how many extra arguments lie under a Lua frame's function.
func (f *frame) varargs(fn *function) int32 {
	if fn.variadic {
		return f.extra
	}
	return 0
}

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

// levels yields the depth of each frame that a program can see, from the top.
func (t *Thread) levels() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for depth := t.depth(); depth > 0; depth-- {
			if t.frames[depth].flags&hidden == 0 && !yield(depth) {
				return
			}
		}
	}
}

func (t *Thread) frameInfo(depth int32) FrameInfo {
	f := &t.frames[depth]
	info := FrameInfo{Function: t.stack[f.base-1], Line: -1, Name: t.calleeName(depth-1, f.protocol), TailCall: f.flags&tailCalled != 0}
	if c := visibleClosure(info.Function); c != nil {
		info.Line = int(c.function.prototype.Lines[c.function.position(f)])
	}
	return info
}

// Frame describes a level of the stack, where 0 is the running function.
func (t *Thread) Frame(level int) (FrameInfo, bool) {
	for depth := range t.levels() {
		if level == 0 {
			return t.frameInfo(depth), true
		}
		level--
	}
	return FrameInfo{}, false
}

// Where returns "chunk:line: " for a level that runs Lua code, and otherwise nothing.
func (t *Thread) Where(level int) string {
	info, exists := t.Frame(level)
	if !exists || info.Line < 0 {
		return ""
	}
	return frontend.ShortSource(info.Function.closure().function.prototype.Source) + ":" + strconv.Itoa(info.Line) + ": "
}

func stringKeys(table *Table) iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for entry, value := range table.values() {
			if key := table.shape.keys[entry]; key.IsString() && !value.IsNil() && !yield(key.Str(), value) {
				return
			}
		}
	}
}

// globalName returns the name of a function that is a loaded module or a field of one, or nothing.
func (t *Thread) globalName(function Value) string {
	for moduleName, module := range stringKeys(t.state.loaded) {
		if module.sameKey(function) {
			return moduleName
		} else if !module.IsTable() {
			continue
		}
		for name, field := range stringKeys(module.Table()) {
			if field.sameKey(function) {
				return strings.TrimPrefix(moduleName+"."+name, "_G.")
			}
		}
	}
	return ""
}

// Traceback lists the levels of a thread from a given one on, after a message if that is not empty.
func (t *Thread) Traceback(of *Thread, message string, level int) string {
	const shownFirst, shownLast = 10, 11
	var text strings.Builder
	if message != "" {
		text.WriteString(message + "\n")
	}
	text.WriteString("stack traceback:")
	depths := slices.Collect(of.levels())
	if level < 0 || level > len(depths) {
		level = len(depths)
	}
	depths = depths[level:]
	for i := 0; i < len(depths); i++ {
		if skipped := len(depths) - shownFirst - shownLast; i == shownFirst && skipped > 1 {
			fmt.Fprintf(&text, "\n\t...\t(skipping %d levels)", skipped-1)
			i += skipped
		}
		text.WriteString(t.describeLevel(of.frameInfo(depths[i])))
	}
	return text.String()
}

func (t *Thread) describeLevel(level FrameInfo) string {
	function := Describe(level.Function)
	place, name := function.ShortSource, "?"
	if level.Line > 0 {
		place += ":" + strconv.Itoa(level.Line)
	}
	switch global := t.globalName(level.Function); {
	case global != "":
		name = "function '" + global + "'"
	case level.Name.Kind != "":
		name = level.Name.Kind + " '" + level.Name.Text + "'"
	case function.What == "main":
		name = "main chunk"
	case function.What == "Lua":
		name = fmt.Sprintf("function <%s:%d>", function.ShortSource, function.Line)
	}
	if level.TailCall {
		name += "\n\t(...tail calls...)"
	}
	return "\n\t" + place + ": in " + name
}
