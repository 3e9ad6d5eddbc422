package machine

// maxChain bounds how many __index or __newindex tables are followed.
const maxChain = 2001

// A fieldCache belongs to one instruction that names a field.
type fieldCache struct {
	shape  *shape // the last one in which the key was found
	before *shape // for a store: the shared shape that adding the key turns into shape
	key    Value
	bit    uint64 // filterBit(key)
	entry  uint32
}

// follow looks a key up through __index tables. If it meets a function instead, it
// returns that with the object to call it on.
func (t *Thread) follow(object, key Value) (value, handler Value) {
	for step := range maxChain {
		if object.IsTable() {
			table := object.Table()
			if value = table.Get(key); !value.IsNil() {
				return value, Value{}
			}
			if handler = table.metatable.event(EventIndex); handler.IsNil() {
				return Value{}, Value{}
			}
		} else if handler = t.Metamethod(object, EventIndex); handler.IsNil() {
			t.failOnType("index", object, -step)
		}
		if handler.IsFunction() {
			return object, handler
		}
		object = handler
		t.fuel--
	}
	t.fail("'__index' chain too long; possible loop")
	return Value{}, Value{}
}

func (t *Thread) getInto(object, key Value, register uint8) {
	if value, handler := t.follow(object, key); handler.IsNil() {
		*t.register(register) = value
	} else {
		t.callMetamethod(EventIndex, handler, value, key, resumeLua, register)
	}
}

// adoptAndGet runs a GetField that met another copy of its key in a shape. The shape
// takes the instruction's copy, so that the loop finds it by its address from now on.
func (t *Thread) adoptAndGet(s *shape, object, key Value, register uint8) {
	if entry, found := s.find(key); found {
		*s.key(entry) = key
	}
	t.getInto(object, key, register)
}

// Index is object[key].
func (t *Thread) Index(object, key Value) Value {
	value, handler := t.follow(object, key)
	if handler.IsNil() {
		return value
	}
	return t.Call1(handler, value, key)
}

// store stores through __newindex tables. If it meets a function instead, it
// returns that with the object to call it on.
func (t *Thread) store(object, key, value Value) (receiver, handler Value) {
	for step := range maxChain {
		if object.IsTable() {
			table := object.Table()
			if handler = table.metatable.event(EventNewIndex); handler.IsNil() || !table.Get(key).IsNil() {
				table.Set(key, value)
				return Value{}, Value{}
			}
		} else if handler = t.Metamethod(object, EventNewIndex); handler.IsNil() {
			t.failOnType("index", object, -step)
		}
		if handler.IsFunction() {
			return object, handler
		}
		object = handler
		t.fuel--
	}
	t.fail("'__newindex' chain too long; possible loop")
	return Value{}, Value{}
}

func (t *Thread) setFromLua(object, key, value Value) {
	if object.IsTable() && !object.Table().metatable.has(EventNewIndex) {
		object.Table().Set(key, value)
	} else if receiver, handler := t.store(object, key, value); !handler.IsNil() {
		slot := t.freeSlot()
		t.need(slot + 3)
		t.stack[slot], t.stack[slot+1], t.stack[slot+2], t.stack[slot+3] = handler, receiver, key, value
		t.call(slot, 4, slot, protocol{flags: metamethod, event: EventNewIndex})
	}
}

// setFieldFromLua runs a SetField that its cache did not serve, and fills the cache.
func (t *Thread) setFieldFromLua(object Value, cache *fieldCache, value Value) {
	if !object.IsTable() {
		t.setFromLua(object, cache.key, value)
		return
	}
	table := object.Table()
	before := table.shape
	switch entry, found := before.find(cache.key); {
	case found && (!table.metatable.has(EventNewIndex) || !table.slot(entry).IsNil()):
		*table.slot(entry) = value
		if cache.shape != before {
			cache.shape, cache.before, cache.entry = before, nil, entry
		}
	case table.metatable.has(EventNewIndex):
		t.setFromLua(object, cache.key, value)
	case !value.IsNil():
		if table.addEntry(cache.key, value, false); table.shape.shared != nil {
			cache.shape, cache.before, cache.entry = table.shape, before, before.count()
		}
	}
}

// SetIndex is object[key] = value.
func (t *Thread) SetIndex(object, key, value Value) {
	if receiver, handler := t.store(object, key, value); !handler.IsNil() {
		t.Call1(handler, receiver, key, value)
	}
}
