package modules

import (
	"cmp"
	"slices"

	"github.com/neap-lua/neap/lower/ir"
)

// gateway is a standard value through which a program can reach more code.
type gateway uint8

const (
	noGateway gateway = iota
	globalTable
	packageTable
	loadedTable
	preloadTable
	requireFunction
	loadFunction
	// These three matter only when they are given one of the others.
	protectedCall
	handledCall
	rawGet
)

// fields says which gateways hold which others.
var fields = map[gateway]map[string]gateway{
	globalTable: {
		"_G": globalTable, "package": packageTable, "require": requireFunction, "load": loadFunction,
		"pcall": protectedCall, "xpcall": handledCall, "rawget": rawGet,
	},
	packageTable: {"loaded": loadedTable, "preload": preloadTable},
	loadedTable:  {"_G": globalTable, "package": packageTable},
}

// loaders lists the fields whose values bring in Lua source at run time.
var loaders = map[gateway][]string{
	globalTable:  {"loadfile", "dofile"},
	packageTable: {"searchers"},
}

// upvalueFunctions are the debug functions that need every capture to be a cell.
var upvalueFunctions = []string{"getupvalue", "setupvalue", "upvalueid", "upvaluejoin"}

// requirement is one place where a chunk calls require, or lets it get away.
type requirement struct {
	pos       ir.Pos
	name      text
	protected bool // called through pcall or xpcall
}

// facts is what a chunk can reach.
type facts struct {
	requires     []requirement // in source order
	loads        []constantLoad
	preloads     []string // the names that it puts in package.preload or package.loaded
	globals      []string // the names that it reads in the global table or package.loaded
	loadsCode    bool
	loadsLibrary bool // through package.loadlib
	usesUpvalues bool
}

// scanner follows the gateways through one chunk.
type scanner struct {
	facts
	flow    *flow
	holds   map[holding]bool
	pending []holding
}

// holding says that a holder may hold a gateway.
type holding struct {
	holder  holder
	gateway gateway
}

func scan(chunk *ir.Chunk) facts {
	s := &scanner{flow: newFlow(chunk), holds: map[holding]bool{}}
	for _, root := range s.flow.roots {
		s.mark(root, globalTable)
	}
	// Every holding is known before any use is judged, since a use may depend on two.
	for next := 0; next < len(s.pending); next++ {
		held := s.pending[next]
		for _, to := range s.flow.copies[held.holder] {
			s.mark(to, held.gateway)
		}
		for _, use := range s.flow.uses[held.holder] {
			s.follow(use.instr)
		}
	}
	for _, held := range s.pending {
		for _, use := range s.flow.uses[held.holder] {
			s.judge(held.gateway, use)
		}
	}
	s.scanNames(chunk)
	slices.SortStableFunc(s.requires, func(a, b requirement) int {
		return cmp.Or(cmp.Compare(a.pos.Line, b.pos.Line), cmp.Compare(a.pos.Column, b.pos.Column))
	})
	return s.facts
}

func (s *scanner) mark(place holder, held gateway) {
	if key := (holding{place, held}); held != noGateway && !s.holds[key] {
		s.holds[key] = true
		s.pending = append(s.pending, key)
	}
}

func (s *scanner) mayBe(value *ir.Value, held gateway) bool {
	return s.holds[holding{holderOf(value), held}]
}

func isCall(instr *ir.Instr) bool { return instr.Op == ir.OpCall || instr.Op == ir.OpTailCall }

// asRead returns the positions of the table and the key, if instr reads a field.
func (s *scanner) asRead(instr *ir.Instr) (table, key int, ok bool) {
	if isCall(instr) && len(instr.Args) == 3 && s.mayBe(instr.Args[0], rawGet) {
		return 1, 2, true
	}
	return 0, 1, instr.Op == ir.OpGet || instr.Op == ir.OpMethod
}

// asCall returns the positions of a function and of its first argument, if instr calls it with one.
func (s *scanner) asCall(instr *ir.Instr, function gateway) (callee, name int, ok bool) {
	if !isCall(instr) {
		return 0, 0, false
	}
	switch first := instr.Args[0]; {
	case s.mayBe(first, function):
		callee, name = 0, 1
	case s.mayBe(first, protectedCall):
		callee, name = 1, 2
	case s.mayBe(first, handledCall):
		callee, name = 1, 3
	}
	return callee, name, name > 0 && name < len(instr.Args) && s.mayBe(instr.Args[callee], function)
}

// follow marks the gateways that an instruction may give.
func (s *scanner) follow(instr *ir.Instr) {
	give := func(table gateway, key *ir.Value) {
		for _, name := range s.flow.textOf(key).constants {
			found := fields[table][name]
			for _, result := range instr.Results {
				s.mark(holderOf(result), found)
			}
			if found != noGateway && instr.Op == ir.OpTailCall {
				s.escape(found, instr.Pos)
			}
		}
	}
	if table, key, ok := s.asRead(instr); ok {
		for _, candidate := range []gateway{globalTable, packageTable, loadedTable} {
			if s.mayBe(instr.Args[table], candidate) {
				give(candidate, instr.Args[key])
			}
		}
	}
	if _, name, ok := s.asCall(instr, requireFunction); ok {
		give(loadedTable, instr.Args[name])
	}
}

// judge records what one use of a gateway can reach.
func (s *scanner) judge(held gateway, use use) {
	instr := use.instr
	if table, key, ok := s.asRead(instr); ok && use.argument == table {
		s.read(held, s.flow.textOf(instr.Args[key]))
		return
	}
	if callee, name, ok := s.asCall(instr, requireFunction); ok && use.argument == callee && held == requireFunction {
		s.requires = append(s.requires, requirement{instr.Pos, s.flow.textOf(instr.Args[name]), callee > 0})
		return
	}
	if callee, first, ok := s.asCall(instr, loadFunction); ok && use.argument == callee && held == loadFunction && s.addLoads(instr, instr.Args[first:]) {
		return
	}
	switch instr.Op {
	case ir.OpKeep, ir.OpBranch, ir.OpNot, ir.OpEqual:
		return
	case ir.OpSet:
		if use.argument == 0 {
			if held == preloadTable || held == loadedTable {
				s.preloads = append(s.preloads, s.flow.textOf(instr.Args[1]).constants...)
			}
			return
		}
	}
	s.escape(held, instr.Pos)
}

func (s *scanner) read(table gateway, key text) {
	if key.computed && fields[table] != nil {
		s.loadsCode = true
	}
	if table == globalTable || table == loadedTable {
		s.globals = append(s.globals, key.constants...)
	}
	for _, name := range key.constants {
		s.loadsCode = s.loadsCode || slices.Contains(loaders[table], name)
		s.loadsLibrary = s.loadsLibrary || (table == packageTable && name == "loadlib")
	}
}

// escape records that a gateway goes where the scan cannot follow it.
func (s *scanner) escape(held gateway, pos ir.Pos) {
	if held == requireFunction {
		s.requires = append(s.requires, requirement{pos: pos, name: text{computed: true}})
	}
	s.loadsCode = s.loadsCode || fields[held] != nil || held == loadFunction
}

// scanNames looks for functions of the debug library by name alone, since
// programs pass that table around freely.
func (s *scanner) scanNames(chunk *ir.Chunk) {
	for _, function := range chunk.Functions {
		for _, block := range function.Blocks {
			for _, instr := range block.Instrs {
				for _, argument := range instr.Args {
					name, _ := argument.ShortString()
					s.usesUpvalues = s.usesUpvalues || slices.Contains(upvalueFunctions, name)
					// These two can give the global table.
					s.loadsCode = s.loadsCode || name == "getregistry" || name == "getupvalue"
				}
			}
		}
	}
}
