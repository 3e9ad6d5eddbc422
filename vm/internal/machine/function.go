package machine

import (
	"math"
	"unsafe"

	"github.com/neap-lua/neap/codegen/bytecode"
	"github.com/neap-lua/neap/lower/ir"
)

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
