package fates

import (
	"cmp"
	"slices"
	"strings"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/ownership"
)

// followTables notes how each table of a function is named, lent and let out. It goes by
// the order of the source, and takes a register to hold the table that was last put there.
func (s *Sites) followTables(f *ir.Function) {
	holds := map[*ir.Value]*site{}
	for _, in := range f.Instrs() {
		var result *site
		for i, arg := range in.Args {
			switch table := holds[arg]; {
			case table == nil:
			case in.Op == ir.OpMove, i == 1 && isCallOf(in, "setmetatable"):
				result = table
			default:
				table.noteUse(f, in, i, holds[in.Args[0]])
			}
		}
		if key, ok := originOf(f, in); ok && key.kind == KindTable {
			result = s.byOrigin[key]
			for _, arg := range in.Args {
				if inner := holds[arg]; inner != nil {
					inner.container = result
				}
			}
		}
		if result != nil && in.Op == ir.OpTailCall {
			result.exit = cmp.Or(result.exit, new(noteAt(f, in, "it is returned")))
		}
		for _, value := range in.Results {
			if holds[value] = result; result != nil && result.Name == "" && value.Variable != nil {
				result.Name = value.Variable.Name
			}
			result = nil
		}
	}
}

func isCallOf(in *ir.Instr, name string) bool {
	return in.IsCall() && len(in.Names) > 0 && in.Names[0].Text == name
}

// noteUse records that the table is argument i of an instruction, whose first is the table `first` or nil.
func (s *site) noteUse(f *ir.Function, in *ir.Instr, i int, first *site) {
	var how string
	switch stores := slices.Contains([]ir.Op{ir.OpSet, ir.OpInitField, ir.OpInitItems}, in.Op); {
	case s.exit != nil, stores && i == 0:
		return
	case in.IsCall():
		callee := "a function"
		if len(in.Names) > 0 && in.Names[0].Text != "" {
			callee = in.Names[0].Text
		}
		s.lent = cmp.Or(s.lent, new(noteAt(f, in, "it is passed to "+callee+", which may keep it")))
		return
	case in.Op == ir.OpClosure:
		how = "it is captured by " + ownership.Describe(in.Function)
	case in.Op == ir.OpNewCell || in.Op == ir.OpCellSet:
		how = "it is stored in the shared variable " + in.Variable.Name
	case in.Op == ir.OpSet && len(in.Names) > 0 && in.Names[0].Text == "_ENV":
		how = "it is stored in a global variable"
	case stores:
		how, s.container = ownership.WayOut(in), first
	case in.Op == ir.OpReturn || in.Op == ir.OpNewTable:
		how = ownership.WayOut(in)
	default:
		return
	}
	s.exit = new(noteAt(f, in, how))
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
