package optimise

import (
	"slices"
	"strings"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/ssa"
)

// standardGlobals lists the names that have a value before a program starts.
var standardGlobals = strings.Fields(`_G _VERSION arg assert collectgarbage coroutine debug dofile error getmetatable io
	ipairs load loadfile math next os package pairs pcall print rawequal rawget rawlen rawset require select setmetatable
	string table tonumber tostring type utf8 warn xpcall`)

// global is what a program does with one global variable of its own.
type global struct {
	variable ir.Variable
	static   int
	stores   []*ir.Instr
	first    *ir.Instr // the store that runs once, and before any other use
	isUsed   bool      // some use may have run by this point of the main chunk
}

// MakeGlobalsStatic takes a program's own global variables out of the table of globals, if
// nothing but their names can reach that. Inference then follows them as it does locals.
//
//	function area(r) return SCALE * r * r end      local SCALE <const> = 3
//	SCALE = 3                                      local function area(r) return SCALE * r * r end
func MakeGlobalsStatic(p *Program) {
	if !p.hidesGlobals || p.ManyStates || p.ReadsItsStack {
		return
	}
	globals, names := map[string]*global{}, []string(nil)
	for _, f := range p.Functions() {
		eachGlobalAccess(f, func(in *ir.Instr, name string) {
			if globals[name] == nil {
				globals[name], names = &global{variable: ir.Variable{Name: name, Mode: ir.CaptureStatic}}, append(names, name)
			}
			if in.Op == ir.OpSet {
				globals[name].stores = append(globals[name].stores, in)
			}
		})
	}
	findFirstStores(p, globals)
	main := p.Main.Functions[0]
	start := &ssa.Emitter{Func: main, Block: &ir.Block{}, At: main.Blocks[0].Instrs[0]}
	for _, name := range names {
		g := globals[name]
		if slices.Contains(standardGlobals, name) || !g.nameFunction() {
			delete(globals, name)
			continue
		}
		g.static, p.Statics = p.Statics, p.Statics+1
		if g.first == nil {
			g.store(start.Effect(ir.OpStaticSet, ir.Nil()), true)
		}
	}
	main.Blocks[0].Instrs = slices.Concat(start.Block.Instrs, main.Blocks[0].Instrs)
	for _, f := range p.Functions() {
		useStaticGlobals(f, globals)
	}
}

func eachGlobalAccess(f *ir.Function, visit func(in *ir.Instr, name string)) {
	definitions := f.Definitions()
	for _, in := range f.Instrs() {
		if name, isNamed := ir.ConstantKey(in); isNamed && definitions.Of(in.Args[0], ir.OpGlobals) != nil {
			visit(in, name)
		}
	}
}

// findFirstStores goes through the main chunk. Any instruction that has an effect may
// run a module, or a function whose closure has been made by then.
func findFirstStores(p *Program, globals map[string]*global) {
	main := p.Main.Functions[0]
	var callable []*ir.Function
	for _, module := range p.Modules {
		callable = append(callable, module.Functions[0])
	}
	globalAt := map[*ir.Instr]*global{}
	eachGlobalAccess(main, func(in *ir.Instr, name string) { globalAt[in] = globals[name] })
	isMade := map[*ir.Function]bool{}
	made := func(f *ir.Function) {
		if f != nil && !isMade[f] {
			isMade[f], callable = true, append(callable, f)
		}
	}
	madeAll := func(values []*ir.Value) {
		for _, value := range values {
			made(value.Known)
		}
	}
	depths, skippedUntil := main.LoopDepths(), 0
	for _, block := range main.Blocks {
		for _, in := range block.Instrs {
			made(in.Function)
			madeAll(in.Args)
			if g := globalAt[in]; g != nil {
				if !g.isUsed && in.Op == ir.OpSet && block.ID >= skippedUntil && depths[block.ID] == 0 {
					g.first = in
				}
				g.isUsed = true
				continue
			}
			for ; !ssa.IsRemovable(in) && in.Op != ir.OpKeep && in.Op != ir.OpStaticSet && len(callable) > 0; callable = callable[1:] {
				eachGlobalAccess(callable[0], func(_ *ir.Instr, name string) { globals[name].isUsed = true })
				eachMentionedFunction(callable[0], made)
			}
		}
		for _, edge := range block.Succs {
			skippedUntil = max(skippedUntil, edge.To.ID)
			madeAll(edge.Args)
		}
	}
}

// nameFunction gives tracebacks the name that they would have found in the table. It reports
// false if the variable holds several functions in turn, and so has to stay there.
func (g *global) nameFunction() bool {
	for _, store := range g.stores {
		if f := store.Args[2].Known; f != nil && len(g.stores) > 1 {
			return false
		} else if f != nil {
			f.GlobalName = g.variable.Name
		}
	}
	return true
}

func (g *global) store(in *ir.Instr, initialises bool) {
	in.Op, in.Args, in.Names = ir.OpStaticSet, in.Args[len(in.Args)-1:], nil
	in.Index, in.Variable, in.Initialises = g.static, &g.variable, initialises
}

func useStaticGlobals(f *ir.Function, globals map[string]*global) {
	replaced := ssa.Substitution{}
	eachGlobalAccess(f, func(in *ir.Instr, name string) {
		switch g := globals[name]; {
		case g == nil:
		case in.Op == ir.OpSet:
			g.store(in, in == g.first)
		default:
			in.Op, in.Args, in.Names, in.Index, in.Variable = ir.OpStaticGet, nil, nil, g.static, &g.variable
			if in.Immutable = g.first != nil && len(g.stores) == 1; in.Immutable && g.value().Const != nil {
				replaced[in.Result()] = g.value()
			}
		}
	})
	f.MapUses(replaced.Of)
	ssa.RemoveUnused(f)
}

func (g *global) value() *ir.Value { return g.first.Args[len(g.first.Args)-1] }
