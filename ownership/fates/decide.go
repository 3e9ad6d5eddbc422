package fates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/ownership"
)

// Report reads each item's fate from the program, once all passes have run. The escapes are nil if
// their pass has not.
func (s *Sites) Report(program *ir.Program, escapes *ownership.Escapes) *Report {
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

// captureModes describes each way to reach a variable.
var captureModes = map[ir.CaptureMode]string{
	ir.CaptureCopy:      "it never changes, so each context holds a copy",
	ir.CaptureSelf:      "the function reaches itself through its own context",
	ir.CaptureCell:      "closures share a counted cell",
	ir.CaptureStackCell: "closures point into its owner's frame",
	ir.CaptureInContext: "it lives inside the only context that uses it",
	ir.CaptureStatic:    "it is declared once, and lives in static storage",
}

// removals says how the passes do without each kind of item.
var removals = map[Kind]string{
	KindTable:    "its fields are C variables, or it is never used",
	KindClosure:  "it is inlined, or never used",
	KindVariable: "the closures over it are inlined, so it is a C variable",
}

func (s *site) decide(escapes *ownership.Escapes) {
	s.Fate = Heap
	switch {
	case s.Kind == KindVariable && s.variable.Mode != ir.CaptureCell && s.variable.Mode != ir.CaptureStackCell:
		s.Fate, s.Detail = NoAllocation, captureModes[s.variable.Mode]
	case s.Kind == KindClosure && s.function.Storage == ir.InStaticData:
		s.Fate, s.Detail = NoAllocation, "it needs no context"
	case !s.madeHot:
		s.Fate, s.Detail = NoAllocation, removals[s.Kind]
		if s.made {
			s.Detail += ", unless a guess of the optimiser fails"
		}
	case s.Kind == KindTable:
		s.Detail = "it has a reference count"
		s.explainTable()
	case s.Kind == KindClosure:
		s.Detail = "it captures " + cmp.Or(strings.Join(s.captures, ", "), "nothing, but each one is a distinct value")
		s.place(s.function.Storage == ir.OnStack, escapes, escapes.OfClosures(s.function))
	default:
		s.Detail = captureModes[s.variable.Mode]
		s.place(s.variable.Mode == ir.CaptureStackCell, escapes, escapes.OfCells(s.variable))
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
func (s *site) place(onStack bool, escapes *ownership.Escapes, steps []ownership.Step) {
	switch {
	case onStack:
		s.Fate = Stack
	case escapes == nil:
		s.reason("escape analysis is switched off")
	case steps == nil:
		s.reason("the program may reach it through the debug library")
	default:
		s.Escapes = true
		for _, step := range steps {
			s.Reasons = append(s.Reasons, noteAt(step.Function, step.At, step.How))
		}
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
