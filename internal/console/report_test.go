package console

import (
	"strings"
	"testing"

	"github.com/neap-lua/neap/internal/diagnostic"
)

func TestReport(t *testing.T) {
	at := func(line string, column int, text string) diagnostic.Message {
		return diagnostic.Message{Location: diagnostic.Location{File: "a b.lua", Line: 2, Column: column, LineText: line}, Text: text}
	}
	spaces, long := func(n int) string { return strings.Repeat(" ", n) }, strings.Repeat("f();", 100)
	noted := at("x", 2, "bad")
	noted.Notes = []diagnostic.Message{{Kind: diagnostic.Note, Location: diagnostic.Location{File: "main.lua", Line: 1}, Text: "why"}}
	for _, test := range []struct {
		message diagnostic.Message
		want    string
	}{
		{at("\ty = 'é' + * 2", 13, "bad"), "a b.lua:2:13: bad\n y = 'é' + * 2\n" + spaces(11) + "^\n"},
		{at("'日本' *", 10, "bad"), "a b.lua:2:10: bad\n'日本' *\n" + spaces(7) + "^\n"},
		{at("x = \x1b", 5, "near '\x1b\nmore'"), "a b.lua:2:5: near '\ufffd...\nx = \ufffd\n    ^\n"},
		{at(long+"?"+long, 401, long), "a b.lua:2:401: " + long[:240] + "...\n" + long[:80] + "?" + long[:39] + "\n" + spaces(80) + "^\n"},
		{noted, "a b.lua:2:2: bad\nx\n ^\nnote: main.lua:1: why\n"},
	} {
		var got strings.Builder
		if New(&got).Report(test.message); got.String() != test.want {
			t.Errorf("got\n%s\nwant\n%s", &got, test.want)
		}
	}
}
