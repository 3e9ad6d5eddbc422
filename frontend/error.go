package frontend

import (
	"fmt"
	"strings"

	"github.com/neap-lua/neap/internal/diagnostic"
)

// Error is a fault in the source.
type Error struct {
	diagnostic.Message
	chunkName string
	// luaLine is the line in PUC Lua's message. It can be later than Line, since
	// PUC Lua names the line that its lexer had reached.
	luaLine int
}

// tooDeep is the message for source code that passes maxNesting.
const tooDeep = "too many nested levels (limit is 200)"

// Error returns the message that load gives.
func (e *Error) Error() string {
	if e.Text == tooDeep {
		return "C stack overflow"
	}
	return fmt.Sprintf("%s:%d: %s", ShortSource(e.chunkName), e.luaLine, e.Text)
}

func (c *Chunk) errorAt(offset, luaLine int, text string) *Error {
	if offset == len(c.Text) {
		offset = len(strings.TrimRight(c.Text, " \t\r\n")) // show the last line that has text
	}
	s := newScanner(c.Text)
	s.skipTo(offset)
	s.skipRun(lineBytes)
	location := diagnostic.Location{
		File: FileName(c.Name), Line: s.line, Column: offset - s.lineStart + 1, LineText: c.Text[s.lineStart:s.offset],
	}
	return &Error{Message: diagnostic.Message{Location: location, Text: text}, chunkName: c.Name, luaLine: luaLine}
}

// lineAfter returns the line on which the token at a place ends.
func (c *Chunk) lineAfter(pos Pos) int {
	s := newScanner(c.Text)
	s.skipTo(int(pos.offset))
	s.next(&token{})
	return s.line
}

// FileName returns the whole path of a chunk that is a file, and otherwise its ShortSource.
func FileName(chunkName string) string {
	if path, isFile := strings.CutPrefix(chunkName, "@"); isFile {
		return path
	}
	return ShortSource(chunkName)
}

// ShortSource returns a chunk name as messages and debug.getinfo's short_src show it.
func ShortSource(chunkName string) string {
	const (
		limit     = 59
		ellipsis  = "..."
		textLimit = limit - len(`[string "..."]`)
	)
	chunkName, _, _ = strings.Cut(chunkName, "\x00")
	if name, ok := strings.CutPrefix(chunkName, "="); ok {
		return name[:min(len(name), limit)]
	}
	if path, ok := strings.CutPrefix(chunkName, "@"); ok {
		if len(path) <= limit {
			return path
		}
		return ellipsis + path[len(path)-limit+len(ellipsis):]
	}
	text, _, cut := strings.Cut(chunkName, "\n")
	if cut || len(text) >= textLimit {
		text = text[:min(len(text), textLimit)] + ellipsis
	}
	return `[string "` + text + `"]`
}
