package modules

import "github.com/neap-lua/neap/lower/ir"

// holder is where a value can sit: a variable of the source, with its cell and
// every capture of it, or else a temporary.
type holder struct {
	variable *ir.Variable
	value    *ir.Value
}

func holderOf(value *ir.Value) holder {
	if value.Variable != nil {
		return holder{variable: value.Variable}
	}
	return holder{value: value}
}

// use is one argument of one instruction.
type use struct {
	instr    *ir.Instr
	argument int
}

// flow says how values move between the holders of a chunk, in any order of execution.
type flow struct {
	copies  map[holder][]holder    // where its value is copied to
	uses    map[holder][]use       // what else reads it
	sources map[holder][]*ir.Value // the operands that are copied to it
	makers  map[holder][]*ir.Instr // what else writes it; nil stands for a caller
	roots   []holder               // those that start out as the global table
}

func newFlow(chunk *ir.Chunk) *flow {
	f := &flow{
		copies: map[holder][]holder{}, uses: map[holder][]use{},
		sources: map[holder][]*ir.Value{}, makers: map[holder][]*ir.Instr{},
	}
	for _, function := range chunk.Functions {
		for _, parameter := range function.Params {
			f.makers[holderOf(parameter)] = append(f.makers[holderOf(parameter)], nil)
		}
		if function.Varargs != nil {
			f.makers[holderOf(function.Varargs)] = []*ir.Instr{nil}
		}
		for _, captured := range function.Captures {
			if captured.Owner == nil {
				f.roots = append(f.roots, holder{variable: captured})
			}
		}
		for _, block := range function.Blocks {
			for _, instr := range block.Instrs {
				f.add(instr)
			}
		}
	}
	return f
}

func (f *flow) add(instr *ir.Instr) {
	variable := holder{variable: instr.Variable}
	switch instr.Op {
	case ir.OpMove:
		f.copy(instr.Args[0], holderOf(instr.Results[0]))
	case ir.OpNewCell:
		f.copy(instr.Args[0], variable)
	case ir.OpCellSet:
		f.copy(instr.Args[1], variable)
	case ir.OpCellGet, ir.OpCapture:
		f.copy(&ir.Value{Variable: instr.Variable}, holderOf(instr.Results[0]))
	case ir.OpGlobals:
		f.roots = append(f.roots, holderOf(instr.Results[0]))
		f.addMaker(instr)
	case ir.OpClosure:
		for i, captured := range instr.Args {
			f.copy(captured, holder{variable: instr.Function.Captures[i]})
		}
		f.addMaker(instr)
	default:
		for i, argument := range instr.Args {
			if argument.Const == nil {
				f.uses[holderOf(argument)] = append(f.uses[holderOf(argument)], use{instr, i})
			}
		}
		f.addMaker(instr)
	}
}

func (f *flow) addMaker(instr *ir.Instr) {
	for _, result := range instr.Results {
		f.makers[holderOf(result)] = append(f.makers[holderOf(result)], instr)
	}
}

func (f *flow) copy(from *ir.Value, to holder) {
	f.sources[to] = append(f.sources[to], from)
	if from.Const == nil {
		f.copies[holderOf(from)] = append(f.copies[holderOf(from)], to)
	}
}

// text is what is known of the strings that an operand can be.
type text struct {
	constants []string
	computed  bool   // it may also be another
	prefix    string // how a computed one starts, if that is known
}

// textSearchLimit bounds the holders that textOf visits, which keeps a scan linear.
const textSearchLimit = 64

func (f *flow) textOf(operand *ir.Value) text {
	var found text
	seen := map[holder]bool{}
	for pending := []*ir.Value{operand}; len(pending) > 0; pending = pending[1:] {
		value := pending[0]
		if value.Const != nil {
			if value.Const.Kind == ir.ConstString {
				found.constants = append(found.constants, value.Const.Text)
			}
			continue
		}
		place := holderOf(value)
		if seen[place] {
			continue
		}
		seen[place] = true
		if len(pending)+len(seen)+len(f.sources[place])+len(f.makers[place]) > textSearchLimit {
			found.computed = true
			break
		}
		pending = append(pending, f.sources[place]...)
		for _, maker := range f.makers[place] {
			found.computed = true
			if maker != nil && maker.Op == ir.OpConcat && maker.Args[0].Const != nil {
				found.prefix = maker.Args[0].Const.Text
			}
		}
	}
	return found
}
