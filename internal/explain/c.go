package explain

import (
	"regexp"
	"strconv"
	"strings"
)

// luaLine is a line of a module.
type luaLine struct {
	file   string
	number int
}

// gap stands between pieces of one line's C that lie apart, such as its fast and general copies.
const gap = "// ..."

var lineMark = regexp.MustCompile(`^#line (\d+)(?: (".*"))?$`)

// statementsByLine returns the statements of function bodies, by the line that their marks give.
func statementsByLine(c string) map[luaLine][]string {
	statements := map[luaLine][]string{}
	var at, previous luaLine
	inBody := false
	for text := range strings.SplitSeq(c, "\n") {
		if mark := lineMark.FindStringSubmatch(text); mark != nil {
			at.number, _ = strconv.Atoi(mark[1]) // the pattern allows only digits
			if file, err := strconv.Unquote(strings.ReplaceAll(mark[2], `\?`, "?")); err == nil {
				at.file = file
			}
			continue
		}
		switch statement, isIndented := strings.CutPrefix(text, "    "); {
		case isIndented && inBody && at.number > 0:
			if at != previous && statements[at] != nil {
				statements[at] = append(statements[at], gap)
			}
			statements[at], previous = append(statements[at], statement), at
		case text == "}" || (!isIndented && strings.HasSuffix(text, "{")):
			// A thunk only passes arguments on, and what follows is no statement until the next mark.
			inBody = strings.HasSuffix(text, ") {") && !strings.Contains(text, "_thunk(")
			at.number, previous = 0, luaLine{}
		}
		if at.number > 0 {
			at.number++
		}
	}
	return statements
}
