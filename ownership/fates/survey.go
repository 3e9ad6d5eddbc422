package fates

import (
	"strings"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower/ir"
)

// origin identifies an item across the passes, which copy and remake instructions but keep positions.
type origin struct {
	chunk *ir.Chunk
	pos   ir.Pos
	kind  Kind
}

// site is an item with what is known of it so far.
type site struct {
	Item
	maker    *ir.Function
	function *ir.Function // of a closure
	variable *ir.Variable
	captures []string

	// For a table, the first use that lets it out; and the table that it is then stored in, if any.
	exit      *Note
	container *site
	lent      *Note // the first call that it is passed to

	made     bool               // some instruction still allocates it...
	madeHot  bool               // ...on a path that is expected to run
	madeWith map[*ir.Instr]bool // the inlined calls in which it is
}

// Sites are the items of a program, as they were before any pass removed one.
type Sites struct {
	byOrigin map[origin]*site
}

// Survey finds the items of a program that has just been lowered.
func Survey(program *ir.Program) *Sites {
	s := &Sites{byOrigin: map[origin]*site{}}
	for _, f := range program.Functions() {
		for _, in := range f.Instrs() {
			if key, ok := originOf(f, in); ok && in.Op != ir.OpNewCell {
				s.add(key, f, in)
			}
		}
		s.followTables(f)
	}
	return s
}

// originOf returns the item that an instruction of f allocates.
func originOf(f *ir.Function, in *ir.Instr) (origin, bool) {
	switch {
	case in.Op == ir.OpNewTable || in.Op == ir.OpDataTable:
		return origin{in.Source(f).Chunk, in.Pos, KindTable}, true
	case in.Op == ir.OpClosure:
		return origin{in.Function.Chunk, in.Function.Pos, KindClosure}, true
	case in.Op == ir.OpNewCell && in.Variable.Owner != nil:
		return origin{in.Variable.Owner.Chunk, in.Variable.Pos, KindVariable}, true
	}
	return origin{}, false
}

func (s *Sites) siteAt(key origin, maker *ir.Function, name string) *site {
	if s.byOrigin[key] == nil {
		item := Item{Line: int(key.pos.Line), Column: int(key.pos.Column), Kind: key.kind, Name: name, Reasons: []Note{}, Frees: []Note{}}
		s.byOrigin[key] = &site{Item: item, maker: maker, madeWith: map[*ir.Instr]bool{}}
	}
	return s.byOrigin[key]
}

func (s *Sites) add(key origin, f *ir.Function, in *ir.Instr) {
	if key.kind == KindTable {
		s.siteAt(key, f, "")
		return
	}
	closure := s.siteAt(key, f, in.Function.Name)
	closure.function = in.Function
	for _, variable := range in.Function.Captures {
		closure.captures = append(closure.captures, variable.Name)
		s.addVariable(variable)
	}
	if variable := in.Result().Variable; variable != nil && variable.Mode == ir.CaptureSelf {
		s.addVariable(variable)
	}
}

func (s *Sites) addVariable(variable *ir.Variable) {
	if owner := variable.Owner; owner != nil {
		s.siteAt(origin{owner.Chunk, variable.Pos, KindVariable}, owner, variable.Name).variable = variable
	}
}

func noteAt(f *ir.Function, in *ir.Instr, text string) Note {
	return Note{File: fileOf(in.Source(f).Chunk), Line: int(in.Pos.Line), Text: text}
}

// fileOf returns the path of a file, or what messages call a loaded string.
func fileOf(chunk *ir.Chunk) string {
	if path, ok := strings.CutPrefix(chunk.Source, "@"); ok {
		return path
	}
	return frontend.ShortSource(chunk.Source)
}
