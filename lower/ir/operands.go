package ir

import "iter"

// Instrs yields every instruction with its block.
func (f *Function) Instrs() iter.Seq2[*Block, *Instr] {
	return func(yield func(*Block, *Instr) bool) {
		for _, block := range f.Blocks {
			for _, in := range block.Instrs {
				if !yield(block, in) {
					return
				}
			}
		}
	}
}

// Size counts the function's instructions.
func (f *Function) Size() int {
	size := 0
	for _, block := range f.Blocks {
		size += len(block.Instrs)
	}
	return size
}

// Definitions returns, by Value.ID, the instruction that assigns each value of a
// function in static single assignment form. Parameters have none.
func (f *Function) Definitions() Definitions {
	definitions := make(Definitions, f.NumValues)
	for _, in := range f.Instrs() {
		for _, result := range in.Results {
			definitions[result.ID] = in
		}
	}
	return definitions
}

// Definitions is a table of defining instructions.
type Definitions []*Instr

// Of returns the instruction that defines a value with the given operation, or nil.
func (d Definitions) Of(value *Value, op Op) *Instr {
	if value.ID < 0 || value.ID >= len(d) || d[value.ID] == nil || d[value.ID].Op != op {
		return nil
	}
	return d[value.ID]
}

// Root looks through narrowing, to the value that was tested.
func (d Definitions) Root(value *Value) *Value {
	for narrow := d.Of(value, OpNarrow); narrow != nil; narrow = d.Of(value, OpNarrow) {
		value = narrow.Args[0]
	}
	return value
}

// Inputs returns the values that exist on entry.
func (f *Function) Inputs() []*Value {
	inputs := append([]*Value{f.Self}, f.Params...)
	if f.Varargs != nil {
		inputs = append(inputs, f.Varargs)
	}
	return inputs
}

// MapUses replaces each argument of an instruction or an edge by what rewrite gives.
func (f *Function) MapUses(rewrite func(*Value) *Value) {
	for _, block := range f.Blocks {
		for _, in := range block.Instrs {
			for i, arg := range in.Args {
				in.Args[i] = rewrite(arg)
			}
		}
		for _, edge := range block.Succs {
			for i, arg := range edge.Args {
				edge.Args[i] = rewrite(arg)
			}
		}
	}
}
