package ssa

import "github.com/neap-lua/neap/lower/ir"

// Padded returns the first count values, with nil for those that are missing.
func Padded(values []*ir.Value, count int) []*ir.Value {
	result := make([]*ir.Value, count)
	for i := copy(result, values); i < count; i++ {
		result[i] = ir.Nil()
	}
	return result
}

// Twins returns fresh registers that are described like the given ones.
func Twins(f *ir.Function, values []*ir.Value) []*ir.Value {
	result := make([]*ir.Value, len(values))
	for i, value := range values {
		result[i] = Twin(f, value)
	}
	return result
}

// Twin returns a fresh register that is described like a value.
func Twin(f *ir.Function, value *ir.Value) *ir.Value {
	fresh := f.NewValue()
	fresh.Variable, fresh.Type, fresh.Known, fresh.Guess = value.Variable, value.Type, value.Known, value.Guess
	return fresh
}

// Substitution replaces values by others.
type Substitution map[*ir.Value]*ir.Value

// Of returns what stands for a value in the end.
func (s Substitution) Of(value *ir.Value) *ir.Value {
	for {
		next, replaced := s[value]
		if !replaced {
			return value
		}
		value = next
	}
}

// ApplyTo replaces values in place.
func (s Substitution) ApplyTo(values []*ir.Value) {
	for i, value := range values {
		values[i] = s.Of(value)
	}
}

// EachUse visits each operand, with its instruction or, for the argument of an edge, nil.
func EachUse(f *ir.Function, visit func(*ir.Instr, *ir.Value)) {
	for _, block := range f.Blocks {
		for _, in := range block.Instrs {
			for _, arg := range in.Args {
				visit(in, arg)
			}
		}
		for _, edge := range block.Succs {
			for _, arg := range edge.Args {
				visit(nil, arg)
			}
		}
	}
}
