package lower

// A constructor makes its table with as many fields as can wait for it, and
// stores the others as they come:
//
//	{x = a, b, [k] = c}             t = newtable {x = a}; initfield t, k, c; inititems t, b

import (
	"slices"

	"github.com/neap-lua/neap/frontend"
	"github.com/neap-lua/neap/lower/ir"
)

const (
	// maxCodedConstants is the most values of an all-constant constructor that stay instructions.
	maxCodedConstants = 16
	// maxHeld bounds the variables and values that are alive while keyed fields wait
	// for their table, so that nested constructors fit a register window.
	maxHeld = 200
)

// table lowers a constructor. Its first fields are evaluated before the table
// exists, which no program can tell, so that it is made at its full size.
func (b *builder) table(e *frontend.Table, to destination) *ir.Value {
	if b.dataSize(e) > maxCodedConstants {
		b.pos = position(e.First)
		instr := b.emit(ir.OpDataTable)
		instr.Data = b.data(e)
		return b.result(instr, to)
	}
	count, held := b.leadingFields(e), b.held
	var keys []string
	var keyed, items []*ir.Value
	for _, field := range e.Fields[:count] {
		if key, ok := shortString(field.Key); ok {
			keys, keyed = append(keys, key), append(keyed, b.value(field.Value))
		} else {
			items = append(items, b.value(field.Value))
		}
		b.held++
	}
	b.pos, b.held = position(e.First), held
	instr := b.emit(ir.OpNewTable, append(keyed, items...)...)
	instr.Keys = keys
	if count == len(e.Fields) {
		return b.result(instr, to)
	}
	early := to
	if to.assigns {
		early = destination{}
	}
	table := b.result(instr, early)
	b.laterFields(table, e.Fields[count:], len(items))
	return b.move(table, to)
}

// leadingFields returns how many fields can be arguments of OpNewTable.
func (b *builder) leadingFields(e *frontend.Table) int {
	// Items override keyed fields that come after them, as in {"a", [1] = "b"}.
	itemsWait := slices.ContainsFunc(e.Fields, func(field frontend.Field) bool {
		_, isShort := shortString(field.Key)
		return field.Key != nil && !isShort
	})
	limit := max(min(len(e.Fields), ir.MaxGroup, maxHeld-len(b.scope)-b.held), 0)
	var buffer [ir.MaxGroup]string
	keys := buffer[:0]
	for i, field := range e.Fields[:limit] {
		switch key, isShort := shortString(field.Key); {
		case isShort && !slices.Contains(keys, key):
			keys = append(keys, key)
		case field.Key != nil, itemsWait, i == len(e.Fields)-1 && frontend.IsMultiple(field.Value):
			return i
		}
	}
	return limit
}

// laterFields stores each keyed field at once, and the items after the given number in groups.
func (b *builder) laterFields(table *ir.Value, fields []frontend.Field, stored int) {
	args, held := []*ir.Value{table}, b.held
	flush := func(spread bool) {
		instr := b.emit(ir.OpInitItems, args...)
		instr.Index, instr.Spread = stored+1, spread
		stored, args, b.held = stored+len(args)-1, []*ir.Value{table}, held
	}
	for i, field := range fields {
		switch {
		case field.Key != nil:
			key := b.settleUpvalue(b.operand(field.Key, destination{}))
			value := b.value(field.Value)
			b.pos = position(field.Pos)
			b.emit(ir.OpInitField, table, b.use(key), value)
		case i == len(fields)-1 && frontend.IsMultiple(field.Value):
			args = append(args, b.pack(field.Value))
			flush(true)
		default:
			args = append(args, b.value(field.Value))
			if b.held++; (stored+len(args)-1)%ir.MaxGroup == 0 {
				flush(false)
			}
		}
	}
	if len(args) > 1 {
		flush(false)
	}
}
