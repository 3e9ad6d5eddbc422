package lower

import (
	"sync"

	"github.com/neap-lua/neap/internal/slab"
	"github.com/neap-lua/neap/lower/ir"
)

// memory holds the bodies of functions. InTurn uses it again for each one.
type memory struct {
	instrs     slab.Slab[ir.Instr]
	values     slab.Slab[ir.Value]
	constants  slab.Slab[ir.Constant]
	newLabels  slab.Slab[label]
	edges      slab.Slab[ir.Edge]
	operands   slab.Lists[*ir.Value]
	instrLists slab.Lists[*ir.Instr]
	blockLists slab.Lists[*ir.Block]
}

var idleMemory = sync.Pool{New: func() any { return new(memory) }}

// lasting holds what inner functions or a back end's output may refer to.
type lasting struct {
	variables slab.Slab[ir.Variable]
	nameLists slab.Slab[ir.Name]
	tables    slab.Slab[ir.TableData]
	fields    slab.Slab[ir.DataField]
	items     slab.Slab[ir.Datum]
}

// forget drops the only body that is in memory.
func (m *memory) forget(function *ir.Function) {
	function.Self, function.Params, function.Varargs, function.Blocks = nil, nil, nil, nil
	m.instrs.Reuse()
	m.values.Reuse()
	m.constants.Reuse()
	m.newLabels.Reuse()
	m.edges.Reuse()
	m.operands.Reuse()
	m.instrLists.Reuse()
	m.blockLists.Reuse()
}

func (b *builder) newValue() *ir.Value { return b.values.Put(*b.function.NewValue()) }

func (m *memory) newLabel() *label { return m.newLabels.New() }

func (m *memory) constant(c ir.Constant) *ir.Value {
	value := m.values.New()
	value.ID, value.Const, value.Type = -1, m.constants.Put(c), c.Type()
	return value
}
