package ownership

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/neap-lua/neap/lower/ir"
)

// Report reads each item's fate from the program, once all passes have run. The escapes are nil if
// their pass has not.
func (s *Sites) Report(program *ir.Program, escapes *Escapes) *Report {
	inlinedAt := map[*ir.Function]map[*ir.Instr]Note{}
	for _, f := range program.Functions() {
		s.findAllocations(f)
		for block, in := range f.Instrs() {
			if in.Origin != nil && in.Inlined != nil && !block.Cold {
				if inlinedAt[in.Origin] == nil {
					inlinedAt[in.Origin] = map[*ir.Instr]Note{}
				}
				inlinedAt[in.Origin][in.Inlined] = noteAt(f, in.Inlined, "")
			}
		}
	}
	report, modules := &Report{}, map[*ir.Chunk]*Module{}
	for _, chunk := range program.Chunks() {
		modules[chunk] = &Module{File: fileOf(chunk), Source: chunk.Text, Items: []*Item{}}
		report.Modules = append(report.Modules, modules[chunk])
	}
	for key, site := range s.byOrigin {
		site.decide(escapes)
		site.noteInlining(inlinedAt[site.maker])
		modules[key.chunk].Items = append(modules[key.chunk].Items, &site.Item)
	}
	for _, module := range report.Modules {
		slices.SortFunc(module.Items, func(a, b *Item) int {
			return cmp.Or(a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Kind, b.Kind))
		})
	}
	return report
}

// findAllocations notes what a function allocates, and where it gives up each such reference.
func (s *Sites) findAllocations(f *ir.Function) {
	holders := map[*ir.Value][]*site{}
	for block, in := range f.Instrs() {
		if key, ok := originOf(f, in); ok && s.byOrigin[key] != nil {
			site := s.byOrigin[key]
			site.made, site.madeHot = true, site.madeHot || !block.Cold
			site.madeWith[in.Inlined] = site.madeWith[in.Inlined] || !block.Cold
			holders[in.Result()] = append(holders[in.Result()], site)
		}
	}
	followReferences(f, holders)
	for block, in := range f.Instrs() {
		for i, arg := range in.Args {
			for _, site := range holders[arg] {
				if how := givesUp(in, i); how != "" && !block.Cold {
					site.Frees = append(site.Frees, noteAt(f, in, how))
				}
			}
		}
	}
}

// passesOn reports whether an instruction's result is its first argument, reference and all.
func passesOn(in *ir.Instr) bool {
	return in.Op == ir.OpMove || in.Op == ir.OpNarrow || in.Primitive == "rt_with_metatable"
}

// followReferences adds the other values that may be each allocation.
func followReferences(f *ir.Function, holders map[*ir.Value][]*site) {
	next := map[*ir.Value][]*ir.Value{}
	for _, block := range f.Blocks {
		for _, in := range block.Instrs {
			if passesOn(in) {
				next[in.Args[0]] = append(next[in.Args[0]], in.Result())
			}
		}
		for _, edge := range block.Succs {
			for i, arg := range edge.Args {
				next[arg] = append(next[arg], edge.To.Params[i])
			}
		}
	}
	for pending := slices.Collect(maps.Keys(holders)); len(pending) > 0; pending = pending[1:] {
		for _, to := range next[pending[0]] {
			for _, site := range holders[pending[0]] {
				if !slices.Contains(holders[to], site) {
					holders[to], pending = append(holders[to], site), append(pending, to)
				}
			}
		}
	}
}

// givesUp says what an instruction does with the reference of argument i, unless it only borrows it.
func givesUp(in *ir.Instr, i int) string {
	switch {
	case in.Op == ir.OpRelease:
		return "released, and freed if that was the last reference"
	case !consumes(in, i) || (passesOn(in) && i == 0):
		return ""
	case in.Op == ir.OpReturn || in.Op == ir.OpPack:
		return "handed to the caller"
	case in.Op == ir.OpClosure:
		return "handed to the context of " + describe(in.Function)
	case in.Op == ir.OpCall:
		return "handed to " + describe(in.Callee)
	case in.Op == ir.OpStaticSet:
		return "kept until the program ends or the variable changes"
	}
	return "handed to the table or variable that it is stored in"
}

// captureModes describes each way to reach a variable.
var captureModes = map[ir.CaptureMode]string{
	ir.CaptureCopy:      "it never changes, so each context holds a copy",
	ir.CaptureSelf:      "the function reaches itself through its own context",
	ir.CaptureCell:      "closures share a counted cell",
	ir.CaptureStackCell: "closures point into its owner's frame",
	ir.CaptureInContext: "it lives inside the only context that uses it",
	ir.CaptureStatic:    "it is declared once, and lives in static storage",
}

func (s *site) decide(escapes *Escapes) {
	s.Fate = Heap
	switch {
	case s.Kind == KindVariable && s.variable.Mode != ir.CaptureCell && s.variable.Mode != ir.CaptureStackCell:
		s.Fate, s.Detail = NoAllocation, captureModes[s.variable.Mode]
	case s.Kind == KindClosure && s.function.Storage == ir.InStaticData:
		s.Fate, s.Detail = NoAllocation, "it needs no context"
	case !s.madeHot:
		s.Fate, s.Detail = NoAllocation, map[Kind]string{
			KindTable:    "its fields are C variables, or it is never used",
			KindClosure:  "it is inlined, or never used",
			KindVariable: "the closures over it are inlined, so it is a C variable",
		}[s.Kind]
		if s.made {
			s.Detail += ", unless a guess of the optimiser fails"
		}
	case s.Kind == KindTable:
		s.Detail = "it has a reference count"
		s.explainTable()
	case s.Kind == KindClosure:
		s.Detail = "it captures " + cmp.Or(strings.Join(s.captures, ", "), "nothing, but each one is a distinct value")
		s.place(s.function.Storage == ir.OnStack, escapes, func() *node { return escapes.closures[s.function] })
	default:
		s.Detail = captureModes[s.variable.Mode]
		s.place(s.variable.Mode == ir.CaptureStackCell, escapes, func() *node { return escapes.cells[s.variable] })
	}
	if s.Fate != Heap {
		s.Frees = s.Frees[:0]
	}
	slices.SortFunc(s.Frees, func(a, b Note) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Text, b.Text))
	})
	s.Frees = slices.Compact(s.Frees)
}

func (s *site) reason(text string) {
	s.Reasons = append(s.Reasons, Note{File: fileOf(s.maker.Chunk), Line: s.Line, Text: text})
}

// place gives a closure or cell its fate, and the chain of steps by which it escapes.
func (s *site) place(onStack bool, escapes *Escapes, find func() *node) {
	switch {
	case onStack:
		s.Fate = Stack
	case escapes == nil:
		s.reason("escape analysis is switched off")
	case find() == nil || find().why == nil:
		s.reason("the program may reach it through the debug library")
	default:
		s.Escapes = true
		for at := find(); at != nil; at = at.why.to {
			if at.why.how != "" {
				s.Reasons = append(s.Reasons, noteAt(at.why.f, at.why.in, at.why.how))
			}
		}
	}
}

func (s *site) explainTable() {
	seen := map[*site]bool{}
	for table := s; table != nil && !seen[table]; table = table.container {
		seen[table] = true
		if step := cmp.Or(table.exit, table.lent); step != nil {
			note := *step
			if table != s {
				note.Text = "that table" + strings.TrimPrefix(note.Text, "it")
			}
			s.Reasons = append(s.Reasons, note)
		}
		s.Escapes = table.exit != nil && table.container == nil
	}
	if len(s.Reasons) == 0 {
		s.reason("only a small table with constant keys, in code that runs often, becomes C variables")
	}
}

// noteInlining names the calls at which the item's maker is inlined without the allocation.
func (s *site) noteInlining(calls map[*ir.Instr]Note) {
	var places []string
	for call, note := range calls {
		if s.Fate == Heap && !s.madeWith[call] {
			places = append(places, fmt.Sprintf("%s:%d", note.File, note.Line))
		}
	}
	if slices.Sort(places); len(places) > 0 {
		s.Detail += "; no allocation where its function is inlined at " + strings.Join(slices.Compact(places), ", ")
	}
}
