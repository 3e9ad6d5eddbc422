// Package diagnostic describes what the compiler has to say about a place in a program.
//
// A message is data. The passes return messages and never print them; package
// console words them for a person, in one way for all.
package diagnostic

// Kind says whether a message ends the work.
type Kind uint8

// The kinds of message.
const (
	Error Kind = iota
	Note
)

// Message is one error or note.
type Message struct {
	Kind Kind
	Location
	Text  string
	Notes []Message // other places that explain it
}

// Location is a place in a file or a loaded string.
type Location struct {
	File     string // a path, or else the chunk's name as Lua's messages show it
	Line     int    // from 1
	Column   int    // in bytes, from 1; zero for the line as a whole
	LineText string // without its line break; set if Column is
}
