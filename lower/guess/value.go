package guess

import (
	"math"
	"slices"

	"github.com/neap-lua/neap/lower/ir"
)

// maxObjects bounds the objects that one value is traced to; past it they are lost.
const maxObjects = 24

// value is a set of Lua values.
type value struct {
	types      ir.Type
	vague      bool      // it also has values of which nothing is known
	isInfinite bool      // it may also be math.huge, which says nothing about its other numbers
	crowded    bool      // it has tables or functions that are not listed
	objects    []*object // by number; never changed in place
}

var unknown = value{vague: true}

func of(types ir.Type) value { return value{types: types} }

func ofConstant(operand *ir.Value) value {
	if math.IsInf(operand.Const.Float, 0) {
		return value{isInfinite: true}
	}
	return of(operand.Type)
}

// object stands for all tables of one constructor, all closures of one function, or a builtin.
type object struct {
	number int
	lost   bool // it has gone where the analysis does not follow

	function *function
	builtin  *builtin
	*table
}

func (o *object) value() value {
	types := ir.TypeFunction
	if o.table != nil {
		types = ir.TypeTable
	}
	return value{types: types, objects: []*object{o}}
}

// isUntraced reports whether the value may be a table or function that is not among its objects.
func (v value) isUntraced() bool { return v.vague || v.crowded }

// only returns the part of the value that is in a set of types.
func (v value) only(types ir.Type) value {
	v.isInfinite = v.isInfinite && types.May(ir.TypeFloat)
	if v.types.Is(types) && types.May(ir.TypeTable|ir.TypeFunction) {
		return v
	}
	v.types &= types
	v.objects = slices.DeleteFunc(slices.Clone(v.objects), func(o *object) bool { return !o.value().types.May(types) })
	if !types.May(ir.TypeTable | ir.TypeFunction) {
		v.crowded = false
	}
	return v
}

// add widens *to, and reports whether that changed it.
func (a *analysis) add(to *value, from value) bool {
	changed := !from.types.Is(to.types) || from.vague && !to.vague || from.crowded && !to.crowded || from.isInfinite && !to.isInfinite
	to.isInfinite = to.isInfinite || from.isInfinite
	to.types, to.vague, to.crowded = to.types|from.types, to.vague || from.vague, to.crowded || from.crowded
	if len(to.objects) == 0 && !to.crowded {
		to.objects = from.objects
		return changed || len(from.objects) > 0
	}
	for _, o := range from.objects {
		at, found := slices.BinarySearchFunc(to.objects, o, func(x, y *object) int { return x.number - y.number })
		switch {
		case found:
		case len(to.objects) < maxObjects && !to.crowded:
			to.objects, changed = slices.Insert(slices.Clip(to.objects), at, o), true
		default:
			changed = changed || !to.crowded
			to.crowded = true
			a.lose(o)
		}
	}
	if to.crowded {
		a.loseAll(*to)
		to.objects = nil
	}
	return changed
}

// maxPositions is how many values of a list are told apart.
const maxPositions = 8

// list is a set of lists of values: arguments, results or a pack.
type list struct {
	first        []value
	rest         value
	fewest, most int // most may be unbounded
	exists       bool
}

const unbounded = 1 << 20

func listOf(values ...value) list {
	return list{first: values, fewest: len(values), most: len(values), exists: true}
}

func anyNumberOf(v value) list { return list{rest: v, most: unbounded, exists: true} }

// at returns position i, from 0, which is nil in a list that is too short.
func (l list) at(i int) value {
	v := l.rest
	if i < len(l.first) {
		v = l.first[i]
	}
	if l.exists && i >= l.fewest {
		v.types |= ir.TypeNil
	}
	return v
}

// after returns the list without its first n values.
func (l list) after(n int) list {
	l.first, l.fewest = l.first[min(n, len(l.first)):], max(0, l.fewest-n)
	if l.most < unbounded {
		l.most = max(0, l.most-n)
	}
	return l
}

// prefixed returns the list with some values before it.
func (l list) prefixed(values ...value) list {
	l.first = slices.Concat(values, l.first)
	l.fewest, l.most = l.fewest+len(values), min(l.most+len(values), unbounded)
	return l
}

// all returns the values at any position.
func (a *analysis) all(l list) value {
	v := l.rest
	for _, item := range l.first {
		a.add(&v, item)
	}
	return v
}

func (a *analysis) addList(to *list, from list) bool {
	if !from.exists {
		return false
	}
	if from.most > 2*maxPositions {
		from.most = unbounded
	}
	changed := !to.exists || from.fewest < to.fewest || from.most > to.most
	if !to.exists {
		to.fewest = from.fewest
	}
	to.exists, to.fewest, to.most = true, min(to.fewest, from.fewest), max(to.most, from.most)
	for len(to.first) < min(len(from.first), maxPositions) {
		to.first = append(to.first, to.rest)
	}
	for i := range max(len(to.first), len(from.first)) {
		switch {
		case i >= len(from.first):
			changed = a.add(&to.first[i], from.rest) || changed
		case i >= len(to.first):
			changed = a.add(&to.rest, from.first[i]) || changed
		default:
			changed = a.add(&to.first[i], from.first[i]) || changed
		}
	}
	return a.add(&to.rest, from.rest) || changed
}

// place is storage that outlives an instruction. Its readers run again when it grows.
type place struct {
	value
	readers readers
	lost    bool
}

type readers []*function

func (r *readers) note(f *function) {
	if n := len(*r); n == 0 || (*r)[n-1] != f {
		*r = append(*r, f)
	}
}

func (a *analysis) wake(r *readers) {
	for _, f := range *r {
		a.enqueue(f)
	}
	*r = (*r)[:0] // each will read again
}

func (a *analysis) load(from *place) value {
	from.readers.note(a.current)
	return from.value
}

func (a *analysis) store(to *place, v value) {
	if to.lost {
		a.loseAll(v)
	}
	if a.add(&to.value, v) {
		a.wake(&to.readers)
	}
}

func placeIn[Key comparable](places map[Key]*place, key Key) *place {
	if places[key] == nil {
		places[key] = &place{}
	}
	return places[key]
}
