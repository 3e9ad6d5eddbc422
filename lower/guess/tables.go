package guess

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
)

// table is what the tables of one constructor hold.
type table struct {
	fields    map[string]*place
	names     []string // of the fields, in a fixed order
	items     place    // under numbers
	others    place    // under any other key that is not a constant
	keys      place    // the keys that are not constants
	metatable place
	watchers  readers // those that depend on which fields there are, and on whether it is lost

	shape          []string // the keys that it gets at once
	grows          bool     // it may get other keys than those and numbers
	gainsItems     bool
	isLost         bool
	isOwnMetatable bool // it is made often, with just an __index
	isLibrary      bool // the globals or a standard library, which lookups by name pass over
}

// key is a name, or a set of values.
type key struct {
	name    string
	isNamed bool
	value
}

var indexKey = key{value: of(ir.TypeInt)}

func nameKey(name string) key { return key{name, true, of(ir.TypeString)} }

func (a *analysis) keyOf(operand *ir.Value) key {
	if name, isNamed := operand.ShortString(); isNamed {
		return nameKey(name)
	}
	return key{value: a.of(operand)}
}

func (k key) mayBeNumber() bool { return k.types.May(ir.TypeNumber) || k.vague }

func (k key) mayBeOther() bool {
	return k.types.May(^(ir.TypeNumber | ir.TypeFalsy)) || k.vague && !k.types.May(ir.TypeNumber)
}

func (a *analysis) newTable() *object {
	o := a.newObject()
	o.table = &table{fields: map[string]*place{}}
	return o
}

// unmodelledEvents lists the metamethods that the runtime calls where the analysis does not see it.
var unmodelledEvents = []string{"__gc", "__close", "__tostring", "__pairs", "__lt"}

func (a *analysis) field(t *table, name string) *place {
	if t.fields[name] == nil {
		t.fields[name], t.names = &place{lost: t.isLost || slices.Contains(unmodelledEvents, name)}, append(t.names, name)
		a.wake(&t.watchers)
	}
	return t.fields[name]
}

func (a *analysis) loseTable(t *table) {
	t.isLost = true
	a.wake(&t.watchers)
	places := []*place{&t.items, &t.others, &t.keys, &t.metatable}
	for _, name := range t.names {
		places = append(places, t.fields[name])
	}
	for _, p := range places {
		p.lost = true
		a.loseAll(p.value)
	}
}

func (a *analysis) construct(in *ir.Instr) *object {
	if in.Op == ir.OpDataTable {
		return a.constant(in.Data, 0)
	}
	site := a.sites[in]
	if site == nil {
		site = a.newTable()
		a.sites[in], site.shape = site, a.keysSetAtOnce(in)
		site.isOwnMetatable = !a.block.Once && slices.Equal(in.Keys, []string{"__index"})
		a.makesOwnMetatables = a.makesOwnMetatables || site.isOwnMetatable
	}
	for i, arg := range in.Args {
		if i < len(in.Keys) {
			a.rawSet(site.table, nameKey(in.Keys[i]), a.of(arg))
		} else {
			a.store(&site.items, a.of(arg))
			a.store(&site.keys, of(ir.TypeInt))
		}
	}
	return site
}

// keysSetAtOnce returns a constructor's keys, then those of the stores that follow it in its block.
func (a *analysis) keysSetAtOnce(constructor *ir.Instr) []string {
	keys, aliases := slices.Clone(constructor.Keys), []*ir.Value{constructor.Result()}
	following := a.block.Instrs[slices.Index(a.block.Instrs, constructor):]
	for _, in := range following[:min(len(following), 200)] {
		if in.Op == ir.OpCall && len(in.Args) == 3 && len(in.Results) == 1 && slices.Contains(aliases, in.Args[1]) &&
			isCalled(in, "setmetatable") {
			aliases = append(aliases, in.Result())
		}
		if in.Op != ir.OpSet || !slices.Contains(aliases, in.Args[0]) || in.Args[2].Type == ir.TypeNil {
			continue
		}
		if name, isNamed := in.Args[1].ShortString(); isNamed && !slices.Contains(keys, name) {
			keys = append(keys, name)
		}
	}
	return keys
}

// constant returns the object of a constant table. Siblings with the same keys share one.
func (a *analysis) constant(data *ir.TableData, depth int) *object {
	if a.data[data] == nil {
		a.data[data] = a.newTable()
		a.data[data].shape = dataKeys(data)
		a.fill(a.data[data], data, depth)
	}
	return a.data[data]
}

func dataKeys(data *ir.TableData) []string {
	var keys []string
	for _, field := range data.Fields[:min(len(data.Fields), maxShape+1)] {
		keys = append(keys, field.Key.Text)
	}
	return keys
}

func (a *analysis) fill(o *object, data *ir.TableData, depth int) {
	const sample = 256
	var previous *object
	datumValue := func(datum ir.Datum) value {
		switch {
		case datum.Table == nil:
			return of(datum.Const.Type())
		case previous != nil && slices.Equal(previous.shape, dataKeys(datum.Table)):
			if depth < maxNesting {
				a.fill(previous, datum.Table, depth+1)
			}
		default:
			previous = a.constant(datum.Table, depth+1)
		}
		return previous.value()
	}
	for _, field := range data.Fields[:min(len(data.Fields), sample)] {
		a.rawSet(o.table, a.keyOf(ir.Const(field.Key)), datumValue(field.Value))
		o.grows = o.grows || field.Key.Kind != ir.ConstString
	}
	for _, item := range data.Items[:min(len(data.Items), sample)] {
		a.rawSet(o.table, indexKey, datumValue(item))
	}
}

func (a *analysis) rawSet(t *table, k key, v value) {
	if k.isNamed {
		a.store(a.field(t, k.name), v)
		if !t.isLibrary {
			a.store(placeIn(a.named, k.name), v)
		}
		t.grows = t.grows || v.types != ir.TypeNil && !slices.Contains(t.shape, k.name)
		return
	}
	a.store(&t.keys, k.only(^ir.TypeNil))
	if k.mayBeNumber() {
		a.store(&t.items, v)
		t.gainsItems = true
	}
	if k.mayBeOther() {
		a.store(&t.others, v)
		t.grows = true
	}
}

func (a *analysis) set(target value, k key, v value, raw bool) {
	for _, o := range target.objects {
		if o.table == nil {
			continue
		}
		a.rawSet(o.table, k, v)
		if !raw {
			handler := a.handler(o.value(), "__newindex").only(ir.TypeFunction)
			a.call(handler, listOf(o.value(), k.value, v), invocation{weight: 1})
		}
	}
	switch {
	case !target.isUntraced():
	case k.isNamed:
		a.store(placeIn(a.named, k.name), v)
		a.store(placeIn(a.strays, k.name), v)
		a.loseAll(v)
	default:
		a.loseAll(v)
		a.loseAll(k.value)
	}
}

// maxShape bounds the keys of a table that is expected to keep its shape.
const maxShape = 32

func commonShape(v value) []string {
	var shape []string
	for _, o := range v.objects {
		if o.table == nil {
			continue
		}
		if o.isLost || o.grows || o.isLibrary || len(o.shape) == 0 || shape != nil && !slices.Equal(shape, o.shape) {
			return nil
		}
		shape = o.shape
	}
	if v.isUntraced() || len(shape) > maxShape {
		return nil
	}
	return shape
}
