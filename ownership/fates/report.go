// Package fates tells a user what becomes of each closure, table and captured variable, and why.
//
// It decides nothing. Survey lists the items of a program as it was written, and Sites.Report
// looks for them in the IR that all the passes leave. An item is known by its place in the
// source, which every copy of an instruction keeps. So a fate is read from the code that will
// run, and so are the reasons of closures and variables, which come from escape analysis.
// The reason of a table is only likely, since no pass follows tables.
package fates

import (
	"fmt"
	"strings"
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
