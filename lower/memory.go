package lower

import (
	"github.com/neap-lua/neap/frontend"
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
	slab.Reuse(&m.instrs, &m.values, &m.constants, &m.newLabels, &m.edges, &m.operands, &m.instrLists, &m.blockLists)
}

func (b *builder) newValue() *ir.Value { return b.values.Put(*b.function.NewValue()) }

func (m *memory) newLabel() *label { return m.newLabels.New() }

func (m *memory) constant(literal *frontend.Literal) *ir.Value {
	value, c := m.values.New(), m.constants.New()
	setConstant(c, literal)
	value.ID, value.Const, value.Type = -1, c, c.Type()
	return value
}
