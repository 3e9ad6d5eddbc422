package bytecode

import "github.com/neap-lua/neap/lower/ir"

func (s *selector) field(name string) int {
	s.prototype.Fields = append(s.prototype.Fields, name)
	return len(s.prototype.Fields) - 1
}

func (s *selector) access(in *ir.Instr) {
	object, key := s.register(in.Args[0]), in.Args[1]
	name, isField := key.ShortString()
	index, isItem := smallInteger(key)
	var added *step
	switch {
	case in.Op == ir.OpSet:
		added = s.set(object, key, in.Args[2])
	case in.Op == ir.OpMethod && isField:
		self := s.newCopy(in.Args[0])
		s.notes[in.Results[0].ID].self = int32(self)
		added = s.add(OpMethod, in.Results[0].ID, object, self, s.field(name))
	case isField:
		added = s.add(OpGetField, in.Results[0].ID, object, s.field(name))
	case isItem:
		added = s.add(OpGetItem, in.Results[0].ID, object, index)
	default:
		added = s.add(OpGet, in.Results[0].ID, object, s.register(key))
	}
	added.named = in
}

func (s *selector) set(object int, key, stored *ir.Value) *step {
	if index, isItem := smallInteger(key); isItem {
		return s.add(OpSetItem, object, index, s.register(stored))
	}
	name, isField := key.ShortString()
	constant, isNear := s.nearConstant(stored)
	switch {
	case isField && isNear:
		return s.add(OpSetFieldK, object, constant, s.field(name))
	case isField:
		return s.add(OpSetField, object, s.register(stored), s.field(name))
	case isNear:
		return s.add(OpSetK, object, s.register(key), constant)
	}
	return s.add(OpSet, object, s.register(key), s.register(stored))
}

// getFromUpvalue indexes an upvalue in place, and reports whether an opcode does that.
func (s *selector) getFromUpvalue(upvalue int, get *ir.Instr) bool {
	key := get.Args[1]
	name, isField := key.ShortString()
	if !isField && key.Const != nil {
		return false
	}
	if s.line = get.Pos.Line; isField {
		s.add(OpGetUpvalueField, get.Results[0].ID, upvalue, s.field(name)).named = get
	} else {
		s.add(OpGetUpvalueKey, get.Results[0].ID, upvalue, s.id(key)).named = get
	}
	return true
}

func (s *selector) construct(in *ir.Instr) {
	p := s.prototype
	switch {
	case in.Op == ir.OpNewTable:
		s.add(OpNewTable, in.Results[0].ID, len(in.Args), len(p.Layouts)).reads = s.listOf(in.Args)
		p.Layouts = append(p.Layouts, in.Keys)
	case in.Op == ir.OpDataTable:
		s.add(OpDataTable, in.Results[0].ID, len(p.Data))
		p.Data = append(p.Data, in.Data)
	case in.Op == ir.OpInitField:
		s.add(OpInitField, s.id(in.Args[0]), s.register(in.Args[1]), s.register(in.Args[2]))
	case in.Spread:
		w := s.gather(in.Args[1:], true, 0)
		s.add(OpInitPack, s.id(in.Args[0]), w.count, in.Index, w.window).reads = w.values
	default:
		s.add(OpInitItems, s.id(in.Args[0]), len(in.Args)-1, in.Index).reads = s.listOf(in.Args[1:])
	}
}
