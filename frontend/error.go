package frontend

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Error is a fault in the source. Error renders it as PUC Lua does, and Report for a person.
type Error struct {
	Chunk      string // Lua's chunk name: "@path", "=name" or the text itself
	Line       int    // from 1
	Column     int    // in bytes, from 1
	Message    string
	SourceLine string // the text of Line, without its line break
	// LuaLine is the line in PUC Lua's message. It can be later than Line, since
	// PUC Lua names the line that its lexer had reached.
	LuaLine int
}

// tooDeep is the message for source code that passes maxNesting.
const tooDeep = "too many nested levels (limit is 200)"

// Error returns the message that load gives.
func (e *Error) Error() string {
	if e.Message == tooDeep {
		return "C stack overflow"
	}
	return fmt.Sprintf("%s:%d: %s", ShortSource(e.Chunk), e.LuaLine, e.Message)
}

// excerptWidth is the most characters of a source line, or of a message, that a report shows.
const excerptWidth = 120

// Report returns three lines: file:line:column with the message, an excerpt of
// the source line, and a caret under the fault. It has no final line break.
func (e *Error) Report() string {
	name, isFile := strings.CutPrefix(e.Chunk, "@")
	if !isFile {
		name = ShortSource(e.Chunk)
	}
	message, _, _ := strings.Cut(e.Message, "\n")
	if message = clip(message, 2*excerptWidth); message != e.Message {
		message += "..."
	}
	return fmt.Sprintf("%s:%d:%d: %s\n%s", name, e.Line, e.Column, printable(message), Excerpt(e.SourceLine, e.Column))
}

// Excerpt returns up to 120 characters of a line around a byte column, and below them a caret.
func Excerpt(line string, column int) string {
	split := min(max(column-1, 0), len(line))
	before, after := line[:split], clip(line[split:], excerptWidth)
	room := excerptWidth - min(utf8.RuneCountInString(after), excerptWidth/3)
	start := len(before)
	for ; start > 0 && room > 0; room-- {
		_, size := utf8.DecodeLastRuneInString(before[:start])
		start -= size
	}
	before = printable(before[start:])
	width := utf8.RuneCountInString(before)
	return before + printable(clip(after, excerptWidth-width)) + "\n" + strings.Repeat(" ", width) + "^"
}

func clip(text string, characters int) string {
	for offset := range text {
		if characters == 0 {
			return text[:offset]
		}
		characters--
	}
	return text
}

// printable keeps one column per character, and control codes off the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case r < ' ' || (r >= 0x7f && r < 0xa0):
			return utf8.RuneError
		}
		return r
	}, text)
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
