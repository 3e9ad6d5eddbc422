package lower

// An instruction that can fail carries what PUC Lua would call its operands, as
// in "attempt to index a nil value (field 'b')". PUC Lua works that out from its
// bytecode after the error; here it is decided once, for every back end.

import (
	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower/ir"
)

// names returns what error messages call some operands, without the nameless ones at the end.
func (b *builder) names(operands ...operand) []ir.Name {
	for len(operands) > 0 && operands[len(operands)-1].name.Kind == "" {
		operands = operands[:len(operands)-1]
	}
	list := b.nameLists.Make(len(operands))
	for i, o := range operands {
		list[i] = o.name
	}
	return list
}

// fieldName returns what error messages call the result of an index. The key is nil unless constant.
func fieldName(table ir.Name, key *ir.Constant) ir.Name {
	const maxNamedIndex = 255
	name := ir.Name{Kind: "field", Text: "?"}
	switch {
	case key != nil && key.Kind == ir.ConstInt && key.Int >= 0 && key.Int <= maxNamedIndex:
		name.Text = "integer index"
		return name
	case key != nil && key.Kind == ir.ConstString:
		name.Text = key.Text
	}
	if table.Text == frontend.EnvName && (table.Kind == "local" || table.Kind == "upvalue") {
		name.Kind = "global"
	}
	return name
}
