package machine

import (
	"iter"
	"strconv"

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
