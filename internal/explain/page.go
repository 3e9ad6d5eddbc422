// Package explain writes the ownership report as one self-contained web page.
//
// The page holds the source as text, with a button on the first token of each item, and
// a hidden panel for each item. Its script only shows the chosen panel and marks its lines.
package explain

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/neap-lua/neap/ownership/fates"
)

//go:embed page.html.tmpl
var pageTemplate string

// maxCLines bounds the C that one panel shows.
const maxCLines = 60

type module struct {
	File   string
	Lines  []line
	Panels []panel
}

type line struct {
	ID     string
	Number int
	Spans  []span
}

// span is a piece of a line. It is a button if it has a Panel.
type span struct{ Text, Panel, Class, Label string }

type panel struct {
	*fates.Item
	ID, Class  string
	Why, Freed []link
	C          []excerpt
}

type link struct{ Target, Place, Text string }

// excerpt is the C of one line of Lua.
type excerpt struct{ Place, Text string }

// WritePage writes a report, with the C that was generated for the same program.
func WritePage(w io.Writer, report *fates.Report, c string) error {
	p := pager{statements: statementsByLine(c), indexes: map[string]int{}}
	for i, source := range report.Modules {
		p.indexes[source.File] = i
	}
	var modules []module
	for _, source := range report.Modules {
		modules = append(modules, p.module(source))
	}
	return template.Must(template.New("").Parse(pageTemplate)).Execute(w, modules)
}

type pager struct {
	statements map[luaLine][]string
	indexes    map[string]int // of the modules, by file
}

func (p pager) lineID(file string, number int) string {
	return fmt.Sprintf("m%d-%d", p.indexes[file], number)
}

var firstToken = regexp.MustCompile(`^(\w+|.)`)

func (p pager) module(source *fates.Module) module {
	result, items := module{File: source.File}, source.Items
	for i, text := range source.Lines() {
		current, done := line{ID: p.lineID(source.File, i+1), Number: i + 1}, 0
		for ; len(items) > 0 && items[0].Line == current.Number; items = items[1:] {
			item := items[0]
			shown := p.panel(source, item, fmt.Sprintf("%s-%d-%s", current.ID, item.Column, item.Kind))
			result.Panels = append(result.Panels, shown)
			start := max(done, item.Column-1)
			token := firstToken.FindString(text[start:])
			current.Spans = append(current.Spans, span{Text: readable(text[done:start])},
				span{token, shown.ID, shown.Class, item.Title() + ": " + item.Verdict()})
			done = start + len(token)
		}
		current.Spans = append(current.Spans, span{Text: readable(text[done:])})
		result.Lines = append(result.Lines, current)
	}
	return result
}

// readable lets a file that is not UTF-8 still be shown.
func readable(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

func (p pager) panel(source *fates.Module, item *fates.Item, id string) panel {
	result := panel{Item: item, ID: id, Class: string(item.Fate)}
	if item.Escapes {
		result.Class = "escapes"
	}
	links := func(notes []fates.Note) (made []link) {
		for _, note := range notes {
			made = append(made, link{p.lineID(note.File, note.Line), source.Place(note), note.Text})
		}
		return made
	}
	result.Why, result.Freed = links(item.Reasons), links(item.Frees)
	room := maxCLines
	for _, note := range slices.Concat([]fates.Note{{File: source.File, Line: item.Line}}, item.Frees) {
		place, all := source.Place(note), p.statements[luaLine{note.File, note.Line}]
		if len(all) == 0 || room == 0 || slices.ContainsFunc(result.C, func(e excerpt) bool { return e.Place == place }) {
			continue
		}
		count := min(len(all), room)
		text := strings.Join(all[:count], "\n")
		if room -= count; count < len(all) {
			text += fmt.Sprintf("\n// and %d more lines", len(all)-count)
		}
		result.C = append(result.C, excerpt{place, readable(text)})
	}
	return result
}
