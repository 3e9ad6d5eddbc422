package speculate

import "github.com/neap-lua/neap/lower/ir"

// ranges is what the tests before a tight loop establish.
type ranges struct {
	// limit is the loop's own, or a nearer one up to which every key in itemsFor is within its list.
	limit    *ir.Value
	itemsFor map[*ir.Instr]*ir.Value // the address of the list that an instruction indexes
	atTop    map[*ir.Value]*ir.Value // a value of the loop, as computed at the top of this round
}

// testRanges leaves unless this round's keys are within their lists, and works out for how many
// more rounds they are. It counts in distances from the current index, which cannot overflow.
func (t *tightLoop) testRanges(otherwise *ir.Block) {
	t.itemsFor, t.atTop = map[*ir.Instr]*ir.Value{}, map[*ir.Value]*ir.Value{}
	if t.step == nil {
		return
	}
	index, limit, stride := t.step.Args[0], t.computeAtTop(t.step.Args[1]), t.computeAtTop(t.step.Args[2])
	direction, advance, distance := 1, "rt_int_add", t.integer("rt_int_sub", limit, index)
	if stride.Const == nil {
		t.Guard(t.Primitive("rt_int_lt", ir.TypeBool, ir.Int(0), stride).Result(), otherwise)
	} else if stride.Const.Int < 0 {
		direction, advance, distance = -1, "rt_int_sub", t.integer("rt_int_sub", index, limit)
	}
	tested := map[[2]*ir.Value]*ir.Value{}
	for _, block := range t.blocks {
		for _, in := range block.Instrs {
			slope := t.slopeOfKey(in) * direction
			if slope == 0 {
				continue
			}
			table, key := t.computeAtTop(in.Args[0]), t.computeAtTop(in.Args[1])
			// A key that only some rounds use may well be out of range in the others.
			if tested[[2]*ir.Value{table, key}] == nil && t.isInEveryRound[block] {
				t.Guard(t.Primitive("rt_is_in_list", ir.TypeBool, table, key).Result(), otherwise)
				room := t.integer("rt_int_sub", key, ir.Int(1))
				if slope > 0 {
					room = t.integer("rt_int_sub", t.integer("rt_table_length", table), key)
				}
				distance = t.integer("rt_shorter_distance", distance, room)
				tested[[2]*ir.Value{table, key}] = t.integer("rt_items_address", table)
			}
			t.itemsFor[in] = tested[[2]*ir.Value{table, key}]
		}
	}
	t.limit = t.integer(advance, index, distance)
}

func (t *tightLoop) integer(name string, args ...*ir.Value) *ir.Value {
	return t.Primitive(name, ir.TypeInt, args...).Result()
}

// computeAtTop emits the computation of a value whose slope is known.
func (t *tightLoop) computeAtTop(value *ir.Value) *ir.Value {
	if !t.isInside[value] || t.definitions[value.ID] == nil {
		return value
	}
	if t.atTop[value] == nil {
		in := t.definitions[value.ID].Clone()
		for i, arg := range in.Args {
			in.Args[i] = t.computeAtTop(arg)
		}
		in.Results[0] = t.Value(value.Type)
		t.atTop[value] = t.Append(in).Result()
	}
	return t.atTop[value]
}
