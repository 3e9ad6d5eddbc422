package console

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"

	"github.com/neap-lua/neap/internal/diagnostic"
)

// The most characters of a source line, and of an error's text, that a report shows.
const excerptWidth, errorWidth = 120, 240

// Report writes a message and its notes. One with a column shows its line, with a caret:
//
//	util.lua:2:5: unexpected symbol near '='
//	y = = 2
//	    ^
//	note: main.lua:1: module "util" is required here
func (c *Console) Report(message diagnostic.Message) {
	place, text := fmt.Sprintf("%s:%d:", printable(message.File), message.Line), message.Text
	if message.Column > 0 {
		place += fmt.Sprintf("%d:", message.Column)
	}
	if message.Kind == diagnostic.Note {
		place = c.Paint(Yellow, "note:") + " " + place
	} else {
		// The text may quote a string of any length.
		firstLine, _, _ := strings.Cut(text, "\n")
		if text = clip(firstLine, errorWidth); text != message.Text {
			text += "..."
		}
		place = c.Paint(Red, place)
	}
	c.Printf("%s %s\n", place, printable(text))
	if message.Column > 0 {
		before, after := excerpt(message.LineText, message.Column)
		c.Printf("%s%s\n%s%s\n", before, after, strings.Repeat(" ", runewidth.StringWidth(before)), c.Paint(Green, "^"))
	}
	for _, note := range message.Notes {
		c.Report(note)
	}
}

// excerpt returns what to show of a line on each side of a column.
func excerpt(line string, column int) (before, after string) {
	split := min(column-1, len(line))
	after = clip(line[split:], excerptWidth)
	start := split
	for room := excerptWidth - min(utf8.RuneCountInString(after), excerptWidth/3); start > 0 && room > 0; room-- {
		_, size := utf8.DecodeLastRuneInString(line[:start])
		start -= size
	}
	before = printable(line[start:split])
	return before, printable(clip(after, excerptWidth-utf8.RuneCountInString(before)))
}

func clip(text string, characters int) string { return fmt.Sprintf("%.*s", characters, text) }

// printable keeps control codes off the terminal, and makes a tab one column wide.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t':
			return ' '
		case unicode.IsControl(r):
			return utf8.RuneError
		}
		return r
	}, text)
}
