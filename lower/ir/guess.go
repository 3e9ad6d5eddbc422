package ir

import "strings"

// Guess is what a value is likely to be. Code that relies on one tests it first.
type Guess struct {
	Types     Type
	Vague     bool // it may well be something else too
	MostlyInt bool // the only float among its numbers is math.huge
	// What it is if it is a function. Both are empty where there are too many.
	Functions []*Function
	Builtins  []string // C symbols
	Shape     []string // its keys, in order, if it is a table
	Single    bool     // as a pack, it holds exactly one value
}

// Hint is what an instruction is likely to meet.
type Hint struct {
	Overloaded   bool   // a metamethod that is a function
	Handler      *Guess // that metamethod, if one operand is sure to supply it
	HandlerOwner int    // that operand, from 0
	Sometimes    bool   // the metamethod may well not be due
	Inherited    bool   // a key that is found through __index
	ByClass      bool   // a key that is inherited through a metatable of the object's own
	Scalars      bool   // a store to a place that holds only numbers and booleans
	KeepsSize    bool   // a new table that does not grow
}

func (g *Guess) String() string {
	text := g.Types.String()
	if g.Vague {
		text += "|?"
	}
	if g.MostlyInt {
		text += " mostly int"
	}
	for _, f := range g.Functions {
		text += " " + f.Title()
	}
	if g.Shape != nil {
		text += " {" + strings.Join(g.Shape, " ") + "}"
	}
	return text
}
