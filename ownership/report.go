package ownership

import (
	"fmt"
	"io"
	"strings"
	"unicode"
)

// Report says what becomes of each closure, table and captured variable of a program.
type Report struct {
	Modules []*Module `json:"modules"`
}

// Module is one source file, with its items in source order.
type Module struct {
	File   string  `json:"file"`
	Source string  `json:"-"`
	Items  []*Item `json:"items"`
}

// Kind is what an item is.
type Kind string

// The kinds of item.
const (
	KindClosure  Kind = "closure"
	KindTable    Kind = "table"
	KindVariable Kind = "variable"
)

// Fate is where an item's memory comes from.
type Fate string

// The fates.
const (
	NoAllocation Fate = "none"
	Stack        Fate = "stack"
	Heap         Fate = "heap"
)

// Item is a function expression, a table constructor or the declaration of a captured variable.
type Item struct {
	Line    int    `json:"line"`
	Column  int    `json:"column"` // counts bytes from 1
	Kind    Kind   `json:"kind"`
	Name    string `json:"name"` // may be empty
	Fate    Fate   `json:"fate"`
	Escapes bool   `json:"escapes"` // it is on the heap, and may outlive the call that made it
	Detail  string `json:"detail"`
	Reasons []Note `json:"reasons"` // for the heap; each follows from the one before
	Frees   []Note `json:"frees"`   // where its maker gives up its reference
}

// Note is a remark about a line, which may lie in another module than its item.
type Note struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
}

// Title names an item, as in "closure add".
func (item *Item) Title() string { return strings.TrimSpace(string(item.Kind) + " " + item.Name) }

// Verdict gives an item's fate in words.
func (item *Item) Verdict() string {
	switch {
	case item.Escapes:
		return "heap, escapes"
	case item.Fate == NoAllocation:
		return "no allocation"
	}
	return string(item.Fate)
}

// Lines splits the source as Lua counts its lines.
func (m *Module) Lines() []string {
	breaks := strings.NewReplacer("\r\n", "\n", "\n\r", "\n", "\r", "\n")
	return strings.Split(strings.TrimSuffix(breaks.Replace(m.Source), "\n"), "\n")
}

// Place gives a note's line, with its file if that is not the module's.
func (m *Module) Place(note Note) string {
	if note.File == m.File {
		return fmt.Sprint("line ", note.Line)
	}
	return fmt.Sprintf("%s:%d", note.File, note.Line)
}

// excerptWidth bounds how much of a line the text shows.
const excerptWidth = 120

// WriteText shows each item under its line of source.
func (r *Report) WriteText(w io.Writer) {
	for i, module := range r.Modules {
		if i > 0 {
			fmt.Fprintln(w)
		}
		fmt.Fprintln(w, module.File)
		if len(module.Items) == 0 {
			fmt.Fprintln(w, "       makes no table or closure")
		}
		lines, shown := module.Lines(), Item{}
		for _, item := range module.Items {
			start := (item.Column - 1) / excerptWidth * excerptWidth
			line := lines[item.Line-1]
			if item.Line != shown.Line || shown.Column <= start {
				fmt.Fprintf(w, "\n%4d | %s\n", item.Line, printable(line[start:min(len(line), start+excerptWidth)]))
			}
			shown = *item
			margin := "     | " + strings.Repeat(" ", len([]rune(printable(line[start:item.Column-1]))))
			fmt.Fprintf(w, "%s^ %s: %s; %s\n", margin, item.Title(), item.Verdict(), item.Detail)
			for _, note := range item.Reasons {
				fmt.Fprintf(w, "%s    why, %s: %s\n", margin, module.Place(note), note.Text)
			}
			for _, note := range item.Frees {
				fmt.Fprintf(w, "%s    freed, %s: %s\n", margin, module.Place(note), note.Text)
			}
		}
	}
}

// printable gives each character one column, and keeps control codes from the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
