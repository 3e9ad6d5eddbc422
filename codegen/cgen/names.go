package cgen

import (
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/neap-lua/neap/lower/ir"
)

// names gives chunks and functions their C identifiers.
//
// Users' text reaches C only through identifier, quote and comment. Every identifier
// made from it ends in a number or starts with "neap_", so none is a keyword, a macro
// or a name of the runtime or the C library.
type names struct {
	chunks    map[*ir.Chunk]string
	functions map[*ir.Function]string
	taken     map[string]bool
}

func newNames(program *ir.Program) *names {
	n := &names{chunks: map[*ir.Chunk]string{}, functions: map[*ir.Function]string{}, taken: map[string]bool{}}
	for _, chunk := range program.Chunks() {
		switch {
		case chunk.Library:
			n.chunks[chunk] = n.unique("neaplib_" + identifier(chunk.Module))
		case chunk.Module != "":
			n.chunks[chunk] = n.unique("neap_m_" + identifier(chunk.Module))
		default:
			n.chunks[chunk] = n.unique("neap_s_" + identifier(strings.TrimSuffix(path.Base(sourceFile(chunk)), ".lua")))
		}
		for _, f := range chunk.Functions {
			n.function(f)
		}
	}
	return n
}

// unique ignores case, as some file systems do. No result is another's with a suffix
// of letters, since such suffixes name the parts of a function.
func (n *names) unique(name string) string {
	candidate := name
	for i := 2; n.taken[strings.ToLower(candidate)]; i++ {
		candidate = name + "_" + strconv.Itoa(i)
	}
	n.taken[strings.ToLower(candidate)] = true
	return candidate
}

// function names the body of a function. The number is its first line.
func (n *names) function(f *ir.Function) string {
	if n.functions[f] == "" {
		name := f.Name
		switch {
		case f.Parent == nil:
			name = "chunk"
		case name == "":
			name = "function"
		}
		n.functions[f] = n.unique(fmt.Sprintf("%s__%s_%d", n.chunks[f.Chunk], identifier(name), f.Pos.Line))
	}
	return n.functions[f]
}

// sourceFile names a chunk for the C compiler's messages and for debuggers.
func sourceFile(chunk *ir.Chunk) string {
	if strings.HasPrefix(chunk.Source, "@") || strings.HasPrefix(chunk.Source, "=") {
		return chunk.Source[1:]
	}
	return "(string)"
}

const longestName = 40

func identifier(text string) string {
	name := []byte(text[:min(len(text), longestName)])
	for i, c := range name {
		if (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') && (c < '0' || c > '9') {
			name[i] = '_'
		}
	}
	return string(name)
}

// local names the C variable of a value or the field of a capture.
func local(variable *ir.Variable, number int) string {
	if variable == nil {
		return "t" + strconv.Itoa(number)
	}
	name := strings.TrimLeft(identifier(variable.Name), "_0123456789")
	if name == "" || name[0] < 'a' || strings.HasPrefix(name, "neap") || strings.HasPrefix(name, "rt_") {
		name = "v" + name
	}
	return name + "_" + strconv.Itoa(number)
}

// quote returns a C string literal. It escapes "?" because of trigraphs.
func quote(text string) string {
	var literal strings.Builder
	literal.WriteByte('"')
	for _, c := range []byte(text) {
		switch {
		case c == '"' || c == '\\' || c == '?':
			literal.Write([]byte{'\\', c})
		case c == '\n':
			literal.WriteString(`\n`)
		case c < ' ' || c > '~':
			fmt.Fprintf(&literal, `\%03o`, c)
		default:
			literal.WriteByte(c)
		}
	}
	return literal.String() + `"`
}

// comment returns the start of some text as a C comment.
func comment(text string) string {
	safe := []byte(text[:min(len(text), longestName)])
	for i, c := range safe {
		if c < ' ' || c > '~' || strings.IndexByte(`*/\?`, c) >= 0 {
			safe[i] = '.'
		}
	}
	return "/* " + string(safe) + " */"
}

// call spells a call.
func call(function string, args ...string) string {
	return function + "(" + strings.Join(args, ", ") + ")"
}
