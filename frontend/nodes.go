package frontend

import (
	"math/bits"
	"slices"

	"github.com/neap-lua/neap/internal/number"
	"github.com/neap-lua/neap/internal/slab"
)

// nodes allocates the common nodes of one tree.
type nodes struct {
	names       slab.Slab[Name]
	indexes     slab.Slab[Index]
	calls       slab.Slab[Call]
	binaries    slab.Slab[Binary]
	tables      slab.Slab[Table]
	literals    slab.Slab[Literal]
	bindings    slab.Slab[Binding]
	locals      slab.Slab[Local]
	returns     slab.Slab[Return]
	assignments slab.Slab[Assignment]
	callings    slab.Slab[CallStatement]

	expressionLists slab.Lists[Expr]
	statementLists  slab.Lists[Statement]
	bindingLists    slab.Lists[*Binding]
	fieldLists      slab.Lists[Field]

	recent []spelledLiteral // by a hash of the spelling; its length is a power of two
}

// spelledLiteral is a literal with the text of its token.
type spelledLiteral struct {
	spelling string
	literal  *Literal
}

// prepare sizes the table of recent literals for a source.
func (n *nodes) prepare(sourceSize int) {
	const bytesPerEntry, maxEntries = 32, 1024
	size := min(1<<bits.Len(uint(sourceSize/bytesPerEntry)), maxEntries)
	n.recent = slices.Grow(n.recent[:0], size)[:size]
}

// reuse ends the life of all nodes.
func (n *nodes) reuse() {
	slab.Reuse(&n.names, &n.indexes, &n.calls, &n.binaries, &n.tables, &n.literals, &n.bindings, &n.locals, &n.returns,
		&n.assignments, &n.callings, &n.expressionLists, &n.statementLists, &n.bindingLists, &n.fieldLists)
	clear(n.recent)
}

// The literals that keywords stand for.
var (
	nilLiteral   = &Literal{Kind: NilLiteral}
	falseLiteral = &Literal{Kind: FalseLiteral}
	trueLiteral  = &Literal{Kind: TrueLiteral}
)

// literal returns the value of a numeral or a string, or a name as a string. Most
// repeat a recent one, such as the keys in rows of data, and share its node.
func (n *nodes) literal(kind tokenKind, spelling string) *Literal {
	size := len(spelling)
	hash := size*67 + int(spelling[0])*151 + int(spelling[size/2])*31 + int(spelling[size-1])*7
	entry := &n.recent[hash&(len(n.recent)-1)]
	if entry.spelling == spelling {
		return entry.literal
	}
	literal := n.literals.New()
	switch kind {
	case tokenNumber:
		literal.Kind = NumberLiteral
		literal.Number, _ = number.Parse(spelling)
	case tokenString:
		literal.Kind, literal.Text = StringLiteral, stringContent(spelling)
	default:
		literal.Kind, literal.Text = StringLiteral, spelling
	}
	*entry = spelledLiteral{spelling, literal}
	return literal
}
