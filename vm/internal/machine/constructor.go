package machine

import (
	"unsafe"

	"github.com/neap-lua/neap/codegen/bytecode"
	"github.com/neap-lua/neap/lower/ir"
)

func (s *State) newLayout(keys []string) layout {
	shape := s.emptyShape
	for _, key := range keys {
		shape = shape.with(s.constant(key), false)
	}
	s.lastSite = s.lastSite%(siteCount-1) + 1
	s.sites[s.lastSite] = site{}
	return layout{shape, s.lastSite}
}

// construct runs a NewTable.
func (t *Thread) construct(in *bytecode.Word, base unsafe.Pointer, fn *function) {
	s, layout := t.state, &fn.layouts[word(in, 1)]
	if layout.shape == nil {
		*layout = s.newLayout(fn.prototype.Layouts[word(in, 1)])
	}
	fields, guess := layout.shape.count(), s.sites[layout.site%siteCount]
	items := uint32(in.B) - fields
	table := s.newTable(layout.shape, max(fields, uint32(guess.slots)), max(items, uint32(guess.items)))
	table.site = layout.site
	for i := range fields {
		*table.slot(i) = *listed(word(in, 2+int(i)), base, fn)
	}
	for i := range items {
		if item := listed(word(in, 2+int(fields+i)), base, fn); !item.IsNil() {
			*table.item(uint64(i)), table.length = *item, i+1
		}
	}
	*at(base, in.A) = table.Value()
}

// initListed runs an InitItems.
func initListed(in *bytecode.Word, base unsafe.Pointer, fn *function) {
	var items [ir.MaxGroup]Value
	for i := range in.B {
		items[i] = *listed(word(in, 2+int(i)), base, fn)
	}
	at(base, in.A).Table().initItems(uint32(word(in, 1)), items[:in.B])
}

// template is the state of a DataTable. Most run once; one that runs again keeps a table to copy.
type template struct {
	hasRun   bool
	original *Table
}

// constructData runs a DataTable.
func (t *Thread) constructData(in *bytecode.Word, fn *function) {
	template, data := &fn.templates[word(in, 1)], fn.prototype.Data[word(in, 1)]
	if !template.hasRun {
		template.hasRun = true
		*t.register(in.A) = t.dataTable(data, fn.chunk)
		return
	}
	if template.original == nil {
		template.original = t.dataTable(data, fn.chunk).Table()
	}
	*t.register(in.A) = t.deepCopy(template.original)
}

func (t *Thread) deepCopy(original *Table) Value {
	shape := original.shape
	t.Work(len(shape.keys) + int(original.length))
	if shape.shared == nil {
		shape = shape.dictionary(uint32(cap(shape.keys)))
	}
	table := t.state.newTable(shape, shape.count(), original.listRoom)
	table.length, table.flags = original.length, original.flags
	copy(table.values(), original.values())
	copy(table.List(), original.List())
	for _, values := range [][]Value{table.values(), table.List()} {
		for i, value := range values {
			if value.IsTable() {
				values[i] = t.deepCopy(value.Table())
			}
		}
	}
	return table.Value()
}

func (t *Thread) dataTable(data *ir.TableData, chunk *loadedChunk) Value {
	t.Work(len(data.Fields) + len(data.Items))
	table := t.NewTable(len(data.Items), len(data.Fields))
	datum := func(d ir.Datum) Value {
		if d.Table != nil {
			return t.dataTable(d.Table, chunk)
		}
		return t.state.constantValue(d.Const, chunk)
	}
	for _, field := range data.Fields {
		table.initField(t.state.constantValue(field.Key, chunk), datum(field.Value))
	}
	items := make([]Value, len(data.Items))
	for i, item := range data.Items {
		items[i] = datum(item)
	}
	table.SetList(items)
	return table.Value()
}
