package optimise

import (
	"slices"
	"strings"

	"github.com/neap-lua/neap/lower/guess"
	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/ssa"
)

// doors lists the globals through which a program may reach the library's tables unseen. Code that
// it loads is either compiled with it, or makes it Open.
var doors = []string{"_G", "package", "debug"}

// windows lists the fields of doors that lead nowhere, and so are safe to use.
var windows = []string{"package.path", "package.cpath", "package.config", "debug.traceback"}

// ResolveLibraries makes constants of the library functions that a program provably leaves alone.
//
//	get (get globals, "math"), "floor"    becomes    rt_builtin_math_floor
//
// The proof is that no code is hidden, and that the globals and that library are only
// ever indexed with constants. Any other program has to test what it finds.
// Neap's own Lua code always gets the library's own functions.
func ResolveLibraries(p *Program) {
	survey := librarySurvey{touched: map[string]bool{}}
	if isOwn := p.Main == nil && p.Modules[0].Library; !isOwn && (p.Open || p.Main == nil) {
		return
	}
	for _, f := range p.Functions() {
		if f.Parent == nil && len(f.Captures) > 0 {
			return // _ENV is a variable
		}
		survey.scan(f)
	}
	if survey.touched["base"] || slices.ContainsFunc(doors, func(door string) bool { return survey.touched[door] }) {
		return
	}
	p.hidesGlobals, p.Pristine = p.Main != nil, guess.Functions()
	for name := range p.Pristine {
		library, _, _ := strings.Cut(name, ".")
		p.Pristine[name] = p.Pristine[name] && !survey.touched[name] && !survey.touched[library] && !survey.touched["base."+library]
	}
	for _, f := range p.Functions() {
		definitions, replaced := f.Definitions(), ssa.Substitution{}
		for _, in := range f.Instrs() {
			name := libraryField(in, definitions)
			library, field, _ := strings.Cut(name, ".")
			if in.Op != ir.OpGet {
				continue
			}
			if p.Pristine[name] {
				replaced[in.Result()] = guess.Builtin(name)
			} else if constant := guess.Constants[field]; library == "math" && constant != nil && p.Pristine["math.floor"] && !survey.touched[name] {
				replaced[in.Result()] = constant
			}
		}
		f.MapUses(replaced.Of)
		removeLibraryReads(f, replaced, survey)
	}
}

// libraryOf returns "base" for the globals, the name of a library or a door for its table, and otherwise "".
func libraryOf(value *ir.Value, definitions ir.Definitions) string {
	if definitions.Of(value, ir.OpGlobals) != nil {
		return "base"
	}
	if get := definitions.Of(value, ir.OpGet); get != nil && definitions.Of(get.Args[0], ir.OpGlobals) != nil {
		if name, _ := ir.ConstantKey(get); slices.Contains(guess.Libraries, name) || slices.Contains(doors, name) {
			return name
		}
	}
	return ""
}

// libraryField returns a name such as "math.floor" if an instruction reads or writes that.
func libraryField(in *ir.Instr, definitions ir.Definitions) string {
	key, isNamed := ir.ConstantKey(in)
	if !isNamed || libraryOf(in.Args[0], definitions) == "" {
		return ""
	}
	return libraryOf(in.Args[0], definitions) + "." + key
}

// librarySurvey has the libraries, and the fields of them, that a program may change.
type librarySurvey struct{ touched map[string]bool }

func (s librarySurvey) scan(f *ir.Function) {
	definitions := f.Definitions()
	escape := func(values []*ir.Value, in *ir.Instr) {
		for i, value := range values {
			s.touched[libraryOf(value, definitions)] = true
			get := definitions.Of(value, ir.OpGet)
			if get != nil && libraryField(get, definitions) == "base.require" && !requiresOwnModule(in, i) {
				s.touched["base"] = true
			}
		}
	}
	for _, block := range f.Blocks {
		for _, in := range block.Instrs {
			name := libraryField(in, definitions)
			switch library, _, _ := strings.Cut(name, "."); {
			case in.Op == ir.OpKeep:
			case name == "" || in.Op == ir.OpMethod:
				escape(in.Args, in)
			case slices.Contains(doors, library) && !slices.Contains(windows, name):
				s.touched["base"] = true
			case in.Op != ir.OpGet:
				s.touched[name] = true
				escape(in.Args[1:], nil)
			case name == "base.getmetatable":
				s.touched["string"] = true
			}
		}
		for _, edge := range block.Succs {
			escape(edge.Args, nil)
		}
	}
}

// requiresOwnModule reports whether operand i is called with a name that is not the standard library's.
func requiresOwnModule(in *ir.Instr, i int) bool {
	if in == nil || !in.IsCall() || i != 0 || len(in.Args) < 2 {
		return false
	}
	name, isNamed := in.Args[1].ShortString()
	return isNamed && !slices.Contains(doors, name) && !slices.Contains(guess.Libraries, name)
}

// removeLibraryReads drops the reads that were replaced, and those of library tables that only they used.
func removeLibraryReads(f *ir.Function, replaced ssa.Substitution, survey librarySurvey) {
	definitions, used := f.Definitions(), map[*ir.Value]bool{}
	for _, block := range f.Blocks {
		block.Instrs = slices.DeleteFunc(block.Instrs, func(in *ir.Instr) bool { return len(in.Results) == 1 && replaced[in.Result()] != nil })
	}
	f.MapUses(func(value *ir.Value) *ir.Value {
		used[value] = true
		return value
	})
	for _, block := range f.Blocks {
		block.Instrs = slices.DeleteFunc(block.Instrs, func(in *ir.Instr) bool {
			return in.Op == ir.OpGet && !used[in.Result()] && libraryOf(in.Result(), definitions) != "" &&
				!survey.touched[libraryField(in, definitions)]
		})
	}
	ssa.RemoveUnused(f)
}
