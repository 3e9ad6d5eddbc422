// Package frontend turns Lua 5.4 source code into a syntax tree with resolved names.
//
// A hand-written lexer feeds participle, whose grammar covers the statements
// (statements.go). Expressions are parsed by precedence climbing. A second pass
// binds every name, checks gotos, attributes and limits, and folds constants,
// which it has to do to know which <const> locals exist at run time.
//
// Parsing does not stop at a syntax error. The token at fault becomes the end of
// the input and carries the message, every open production ends there, and names
// are resolved in the partial tree. The error reported is thus the first in the
// source, whichever pass finds it, as it is in PUC Lua's single pass.
package frontend

import (
	"fmt"
	"math"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

// The limits on source code. None is below PUC Lua's.
const (
	maxNesting    = 200 // of blocks and brackets, of operators, and the targets of one assignment
	maxLocals     = 200 // in scope in one function
	maxUpvalues   = 255
	maxListLength = 254 // arguments, or values returned or assigned
	maxSourceSize = math.MaxInt32 - 1
)

// Chunk is a parsed source file or string.
type Chunk struct {
	Name     string // Lua's chunk name: "@path", "=name" or the text itself
	Text     string
	Main     *Function
	Env      *Binding // the _ENV that the chunk is given
	Bindings int      // every Binding.ID is below this
}

// Parse parses and resolves source code. A fault in it is returned as an *Error.
// The content of a file goes through StripFileHeader first.
func Parse(chunkName string, source []byte) (*Chunk, error) {
	if len(source) > maxSourceSize {
		return nil, &Error{Chunk: chunkName, Line: 1, Column: 1, LuaLine: 1, Message: "chunk is too large (limit is 2 GiB)"}
	}
	chunk := &Chunk{Name: chunkName, Text: string(source)}
	stream, err := lexer.Upgrade(newScanner(chunk.Text))
	if err != nil {
		return nil, fmt.Errorf("scanning %s: %w", ShortSource(chunkName), err)
	}
	chunk.Main = parser{stream}.mainFunction()
	tokens := stream.Range(0, stream.RawCursor()+1)
	last := &tokens[len(tokens)-1]

	if fault := resolve(chunk, tokens); fault != nil && (fault.reached != last || !isFailure(last)) {
		return nil, chunk.errorAt(fault.at.Pos.Offset, fault.reached.Pos.Line, fault.message)
	}
	if isFailure(last) {
		return nil, chunk.errorAt(last.Pos.Offset, last.Pos.Line, last.Value)
	}
	return chunk, nil
}

func (c *Chunk) errorAt(offset, luaLine int, message string) *Error {
	if offset == len(c.Text) {
		offset = len(strings.TrimRight(c.Text, " \t\r\n")) // show the last line that has text
	}
	lines := newScanner(c.Text)
	for lines.offset < offset {
		if isLineBreak(c.Text[lines.offset]) {
			lines.skipLineBreak()
		} else {
			lines.offset++
		}
	}
	text := c.Text[lines.lineStart:]
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		text = text[:end]
	}
	return &Error{
		Chunk: c.Name, Line: lines.line, Column: offset - lines.lineStart + 1,
		Message: message, SourceLine: text, LuaLine: luaLine,
	}
}
