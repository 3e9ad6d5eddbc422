package fates

import (
	"fmt"
	"io"
	"strings"
	"unicode"
)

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
