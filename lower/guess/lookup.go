package guess

import (
	"slices"
	"strings"

	"github.com/neap-lua/neap/lower/ir"
)

// byName returns what any table holds under a name.
func (a *analysis) byName(name string) value { return a.load(placeIn(a.named, name)) }

func (a *analysis) rawGet(t *table, k key) value {
	t.watchers.note(a.current)
	var v value
	if k.isNamed {
		if field := t.fields[k.name]; field != nil {
			v = a.load(field)
		} else {
			v.vague = t.isLibrary && !a.isAssigned[k.name]
		}
		if t.isLost {
			a.add(&v, a.load(placeIn(a.strays, k.name)))
		}
		// A field that was copied under a computed key most likely kept its name.
		if others := a.load(&t.others); t.fields[k.name] == nil && (others.types != 0 || others.vague) {
			if named := a.byName(k.name); named.types != 0 || strings.HasPrefix(k.name, "__") {
				others = named
			}
			a.add(&v, others)
		}
		return v
	}
	if k.mayBeNumber() {
		v = a.load(&t.items)
	}
	if k.mayBeOther() {
		a.add(&v, a.load(&t.others))
	}
	if k.types.May(ir.TypeString) || k.vague && !k.types.May(ir.TypeNumber) {
		for _, name := range t.names {
			a.add(&v, a.load(t.fields[name]))
		}
	}
	v.vague = v.vague || t.isLost
	return v
}

// handler returns the metamethod for an event.
func (a *analysis) handler(v value, event string) value {
	var found value
	for _, o := range v.objects {
		if o.table == nil {
			continue
		}
		metatables := a.load(&o.metatable)
		for _, metatable := range metatables.objects {
			if metatable.table != nil {
				a.add(&found, a.rawGet(metatable.table, nameKey(event)))
			}
		}
		if metatables.isUntraced() {
			a.add(&found, a.byName(event))
		}
	}
	if v.isUntraced() {
		a.add(&found, a.byName(event))
	}
	return found
}

// lookup is one search for a key along chains of __index.
type lookup struct {
	isMethod, isDry                        bool
	seen                                   []*object
	depth                                  int
	foundOwn, foundInherited, callsHandler bool
	isProxy                                bool // stores go to a __newindex function, so what they seem to leave in the table is not there
}

func (a *analysis) get(from value, k key, search *lookup) value {
	v := of(ir.TypeNil)
	for _, o := range from.objects {
		if o.table == nil || slices.Contains(search.seen, o) {
			continue
		}
		search.seen = append(search.seen, o)
		own := a.rawGet(o.table, k)
		a.add(&v, own)
		if own.types != 0 {
			search.foundOwn, search.foundInherited = search.foundOwn || search.depth == 0, search.depth > 0 || search.foundInherited
		}
		if k.isNamed && slices.Contains(o.shape, k.name) && !own.types.May(ir.TypeNil) {
			continue
		}
		handler := a.handler(o.value(), "__index")
		search.depth++
		a.add(&v, a.get(handler.only(ir.TypeTable), k, search))
		search.depth--
		search.callsHandler = search.callsHandler || handler.types&^ir.TypeNil == ir.TypeFunction
		search.isProxy = search.isProxy || search.isDry && a.handler(o.value(), "__newindex").types&^ir.TypeNil == ir.TypeFunction
		if !search.isDry && len(handler.objects) > 0 {
			a.add(&v, a.call(handler.only(ir.TypeFunction), listOf(o.value(), k.value), invocation{weight: 0.1}).at(0))
		}
	}
	mayBeString := from.types.May(ir.TypeString) || from.vague && !from.types.May(ir.TypeTable)
	switch {
	case k.isNamed && search.isMethod && mayBeString && a.stringLibrary.fields[k.name] != nil:
		a.add(&v, a.load(a.stringLibrary.fields[k.name]))
		search.foundInherited = true
	case !from.isUntraced() && !from.types.May(ir.TypeOther):
	case k.isNamed && a.byName(k.name).types != 0:
		a.add(&v, a.byName(k.name))
		search.foundInherited = search.foundInherited || search.isMethod
	default:
		v.vague = true
	}
	return v
}
