package machine

import "strings"

// Event is a field of a metatable that has a meaning.
type Event uint8

// The events.
const (
	EventIndex Event = iota
	EventNewIndex
	EventCall
	EventLength
	EventEqual
	EventLess
	EventLessEqual
	EventConcat
	EventAdd
	EventSub
	EventMul
	EventDiv
	EventFloorDiv
	EventMod
	EventPow
	EventNegate
	EventBitAnd
	EventBitOr
	EventBitXor
	EventShiftLeft
	EventShiftRight
	EventBitNot
	EventClose
	EventGC
	EventMode
	EventName
	EventToString
	EventMetatable
	EventPairs
	eventCount
)

var eventNames = [eventCount]string{
	EventIndex: "__index", EventNewIndex: "__newindex", EventCall: "__call", EventLength: "__len",
	EventEqual: "__eq", EventLess: "__lt", EventLessEqual: "__le", EventConcat: "__concat",
	EventAdd: "__add", EventSub: "__sub", EventMul: "__mul", EventDiv: "__div", EventFloorDiv: "__idiv",
	EventMod: "__mod", EventPow: "__pow", EventNegate: "__unm", EventBitAnd: "__band", EventBitOr: "__bor",
	EventBitXor: "__bxor", EventShiftLeft: "__shl", EventShiftRight: "__shr", EventBitNot: "__bnot",
	EventClose: "__close", EventGC: "__gc", EventMode: "__mode", EventName: "__name",
	EventToString: "__tostring", EventMetatable: "__metatable", EventPairs: "__pairs",
}

var eventsByName = func() map[string]Event {
	byName := map[string]Event{}
	for event, name := range eventNames {
		byName[name] = Event(event)
	}
	return byName
}()

// String returns the name of the field, such as "__add".
func (e Event) String() string { return eventNames[e] }

func eventNamed(name string) (event Event, found bool) {
	if strings.HasPrefix(name, "__") {
		event, found = eventsByName[name]
	}
	return event, found
}

// Metatable returns the metatable of any value, or nil.
func (t *Thread) Metatable(v Value) *Table {
	switch v.tag() {
	case tableTag:
		return v.Table().metatable
	case userdataTag:
		return v.Userdata().metatable
	}
	return t.state.metatables[v.Kind()]
}

// SetMetatable sets or removes the metatable of a table, a userdata, or all values of another type.
func (t *Thread) SetMetatable(v Value, metatable *Table) {
	var object *header
	switch v.tag() {
	case tableTag:
		v.Table().metatable, object = metatable, &v.Table().header
	case userdataTag:
		v.Userdata().metatable, object = metatable, &v.Userdata().header
	default:
		t.state.metatables[v.Kind()] = metatable
		t.state.stringProxy.metatable = t.state.metatables[KindString]
		return
	}
	if metatable.has(EventGC) && object.flags&finalizable == 0 && !metatable.event(EventGC).IsNil() && !t.state.closing {
		object.flags |= finalizable
		t.state.finalizable = append(t.state.finalizable, v)
	}
}

// has reports whether a metatable, which may be nil, may have a field.
func (t *Table) has(event Event) bool { return t != nil && t.shape.events&(1<<event) != 0 }

// event returns a field of a metatable, which may be nil.
func (t *Table) event(event Event) Value {
	if !t.has(event) {
		return Value{}
	}
	return *t.slot(t.shape.eventEntries[event])
}

// Metamethod returns a field of a value's metatable, or nil.
func (t *Thread) Metamethod(v Value, event Event) Value { return t.Metatable(v).event(event) }

// Metafield is Metamethod for a field of any name.
func (t *Thread) Metafield(v Value, name string) Value {
	if metatable := t.Metatable(v); metatable != nil {
		return metatable.GetField(name)
	}
	return Value{}
}

// typeName returns what error messages call a value's type.
func (t *Thread) typeName(v Value) string {
	if v.IsTable() || v.tag() == userdataTag {
		if name := t.Metamethod(v, EventName); name.IsString() {
			return name.Str()
		}
	}
	return v.TypeName()
}
