package machine

import (
	"fmt"
	"math"
	"strings"
	"unsafe"

	"github.com/neap-lua/neap/codegen/bytecode"
	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower/ir"
)

// Program is a compiled chunk. It is immutable, so states may share it.
type Program struct{ main *bytecode.Prototype }

// function is a prototype together with what one state needs to run it.
type function struct {
	code      unsafe.Pointer // of bytecode.Word
	constants unsafe.Pointer // of Value
	caches    unsafe.Pointer // of fieldCache
	cost      int64          // the fuel that a call spends
	params    int32
	frameSize int32
	quickSize int32 // the stack that the loop needs to call it without help; huge if variadic
	variadic  bool
	header

	prototype *bytecode.Prototype
	children  []*function // each made when it is first needed
	layouts   []layout
	templates []template
	chunk     *loadedChunk
}

// loadedChunk holds the long strings of a chunk, so that equal literals are one string.
type loadedChunk struct{ literals map[string]Value }

// layout is the state of a NewTable.
type layout struct {
	shape *shape
	site  uint16
}

// closure is followed in memory by a *Value for each upvalue.
type closure struct {
	function *function
	header
}

func compile(chunkName string, source []byte, isLibrary bool) (*Program, error) {
	chunk, err := frontend.Parse(chunkName, source)
	if err != nil {
		return nil, err
	}
	main, err := bytecode.Compile(chunk, isLibrary)
	if err != nil {
		return nil, err
	}
	return &Program{main}, nil
}

// Compile compiles source code. A fault in it is a *frontend.Error.
func Compile(chunkName string, source []byte) (*Program, error) {
	return compile(chunkName, source, false)
}

// CompileLibrary compiles Neap's own library code, whose frames show as [C].
func CompileLibrary(name, source string) (*Program, error) {
	return compile("="+name, []byte(source), true)
}

// Instantiate returns a program's main function, with env as its _ENV.
func (t *Thread) Instantiate(program *Program, env Value) Value {
	main := t.state.newClosure(t.state.newFunction(program.main, &loadedChunk{}), 1)
	*main.cell(0) = &env
	return main.value()
}

// Load compiles source code as Lua's load does, within the state's limits.
func (t *Thread) Load(chunkName string, source []byte, mode string, env Value) (Value, error) {
	kind := "text"
	if len(source) > 0 && source[0] == '\x1b' {
		kind = "binary"
	}
	if !strings.Contains(mode, kind[:1]) {
		return Value{}, fmt.Errorf("attempt to load a %s chunk (mode is '%s')", kind, mode)
	} else if kind == "binary" {
		return Value{}, fmt.Errorf("%s: bad binary format (precompiled chunks are not supported)", binaryName(chunkName))
	}
	t.Work(len(source))
	t.reserveToCompile(view(source))
	program, err := Compile(chunkName, source)
	if err != nil {
		return Value{}, err
	}
	return t.Instantiate(program, env), nil
}

func binaryName(chunkName string) string {
	switch {
	case strings.HasPrefix(chunkName, "\x1b"):
		return "binary string"
	case strings.HasPrefix(chunkName, "@"), strings.HasPrefix(chunkName, "="):
		return chunkName[1:]
	}
	return chunkName
}

func (s *State) newFunction(p *bytecode.Prototype, chunk *loadedChunk) *function {
	const maxCost = 64
	fn := &function{
		code: unsafe.Pointer(&p.Code[0]), cost: int64(min(len(p.Code), maxCost)),
		params: int32(p.Params), frameSize: int32(p.FrameSize), quickSize: int32(p.FrameSize) + 1, variadic: p.Variadic,
		prototype: p, children: make([]*function, len(p.Children)), chunk: chunk,
		layouts: make([]layout, len(p.Layouts)), templates: make([]template, len(p.Data)),
	}
	s.allocate(fn.size())
	if p.Variadic {
		fn.quickSize = math.MaxInt32 / 2
	}
	constants, caches := make([]Value, len(p.Constants)), make([]fieldCache, len(p.Fields))
	for i, constant := range p.Constants {
		constants[i] = s.constantValue(constant, chunk)
	}
	for i, name := range p.Fields {
		key := s.constant(name)
		caches[i] = fieldCache{key: key, bit: filterBit(key)}
	}
	fn.constants, fn.caches = unsafe.Pointer(unsafe.SliceData(constants)), unsafe.Pointer(unsafe.SliceData(caches))
	return fn
}

func (fn *function) size() int {
	const perWord = 24 // the word, its line, and a share of the notes and lifetimes
	p := fn.prototype
	return int(unsafe.Sizeof(*fn)+unsafe.Sizeof(*p)) + len(p.Code)*perWord + len(p.Constants)*valueSize + len(p.Fields)*int(unsafe.Sizeof(fieldCache{}))
}

func (s *State) constantValue(c ir.Constant, chunk *loadedChunk) Value {
	switch c.Kind {
	case ir.ConstNil:
		return Value{}
	case ir.ConstInt:
		return Int(c.Int)
	case ir.ConstFloat:
		return Float(c.Float)
	case ir.ConstString:
		if len(c.Text) <= ir.MaxShortString {
			return s.constant(c.Text)
		}
		return chunk.literal(s, c.Text)
	default:
		return Bool(c.Kind == ir.ConstTrue)
	}
}

func (c *loadedChunk) literal(s *State, text string) Value {
	value, known := c.literals[text]
	if !known {
		if c.literals == nil {
			c.literals = map[string]Value{}
		}
		value = s.text(text)
		c.literals[text] = value
	}
	return value
}

func closureWith[Cells any]() *closure {
	return &new(struct {
		closure
		_ Cells
	}).closure
}

func allocateClosure(cells int) *closure {
	switch {
	case cells <= 1:
		return closureWith[[1]*Value]()
	case cells <= 2:
		return closureWith[[2]*Value]()
	case cells <= 4:
		return closureWith[[4]*Value]()
	case cells <= 6:
		return closureWith[[6]*Value]()
	case cells <= 10:
		return closureWith[[10]*Value]()
	case cells <= 22:
		return closureWith[[22]*Value]()
	case cells <= 62:
		return closureWith[[62]*Value]()
	}
	return closureWith[[255]*Value]()
}

func closureSize(cells int) int { return int(unsafe.Sizeof(closure{})) + 8*cells }

func (s *State) newClosure(fn *function, cells int) *closure {
	c := allocateClosure(cells)
	c.function = fn
	s.used += int64(closureSize(cells))
	return c
}

func (c *closure) value() Value { return reference(unsafe.Pointer(c), closureTag) }

func (c *closure) cells() []*Value {
	count := len(c.function.prototype.Upvalues)
	return unsafe.Slice(c.cell(0), count)
}

func cellValue(cell *Value) Value { return reference(unsafe.Pointer(cell), cellTag) }

func (t *Thread) newCell(target, content *Value) {
	t.state.used += valueSize
	*target = cellValue(new(*content))
}

// enclose runs a Closure.
func (t *Thread) enclose(in *bytecode.Word, base unsafe.Pointer, fn *function) {
	index := word(in, 1)
	if fn.children[index] == nil {
		fn.children[index] = t.state.newFunction(fn.prototype.Children[index], fn.chunk)
	}
	made := t.state.newClosure(fn.children[index], int(in.B))
	for i := range in.B {
		if source := word(in, 2+int(i)); source < 0 {
			*made.cell(i) = *running(base).cell(uint8(^source))
		} else {
			*made.cell(i) = far(base, source).cell()
		}
	}
	*at(base, in.A) = made.value()
}
