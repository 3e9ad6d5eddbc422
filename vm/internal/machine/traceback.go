package machine

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

func stringKeys(table *Table) iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		for entry, value := range table.values() {
			if key := table.shape.keys[entry]; key.IsString() && !value.IsNil() && !yield(key.Str(), value) {
				return
			}
		}
	}
}

// globalName returns the name of a function that is a loaded module or a field of one, or nothing.
func (t *Thread) globalName(function Value) string {
	for moduleName, module := range stringKeys(t.state.loaded) {
		if module.sameKey(function) {
			return moduleName
		} else if !module.IsTable() {
			continue
		}
		for name, field := range stringKeys(module.Table()) {
			if field.sameKey(function) {
				return strings.TrimPrefix(moduleName+"."+name, "_G.")
			}
		}
	}
	return ""
}

// Traceback lists the levels of a thread from a given one on, after a message if that is not empty.
func (t *Thread) Traceback(of *Thread, message string, level int) string {
	const shownFirst, shownLast = 10, 11
	var text strings.Builder
	if message != "" {
		text.WriteString(message + "\n")
	}
	text.WriteString("stack traceback:")
	depths := slices.Collect(of.levels())
	if level < 0 || level > len(depths) {
		level = len(depths)
	}
	depths = depths[level:]
	for i := 0; i < len(depths); i++ {
		if skipped := len(depths) - shownFirst - shownLast; i == shownFirst && skipped > 1 {
			fmt.Fprintf(&text, "\n\t...\t(skipping %d levels)", skipped-1)
			i += skipped
		}
		text.WriteString(t.describeLevel(of.frameInfo(depths[i])))
	}
	return text.String()
}

func (t *Thread) describeLevel(level FrameInfo) string {
	function := Describe(level.Function)
	place, name := function.ShortSource, "?"
	if level.Line > 0 {
		place += ":" + strconv.Itoa(level.Line)
	}
	switch global := t.globalName(level.Function); {
	case global != "":
		name = "function '" + global + "'"
	case level.Name.Kind != "":
		name = level.Name.Kind + " '" + level.Name.Text + "'"
	case function.What == "main":
		name = "main chunk"
	case function.What == "Lua":
		name = fmt.Sprintf("function <%s:%d>", function.ShortSource, function.Line)
	}
	if level.TailCall {
		name += "\n\t(...tail calls...)"
	}
	return "\n\t" + place + ": in " + name
}
