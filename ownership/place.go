package ownership

import (
	"slices"

	"github.com/neap-lua/neap/lower/ir"
)

// Place adds every retain and release, and says what unwinding must release.
//
//	local node = list.next     node = get list, "next"     -- a loan, with no count
//	update(list)               retain node                 -- the call may end the loan
//	return node.value          call update, list
//	                           value = get node, "value"
//	                           retain value; release node; return value
//
// A loan becomes a count as late as it can, so a rare path pays for its own needs.
func Place(program *ir.Program) {
	functions := program.Functions()
	for _, f := range functions {
		// A reassigned parameter must not keep its first value alive, or a loop that walks a
		// lazy list would hold all of it.
		for _, param := range f.Params {
			param.Owned = param.Variable != nil && param.Variable.Reassigned && mayHeadList(param)
		}
	}
	for _, f := range functions {
		p := newPlacer(f)
		f.Settle(f.Blocks, p.analyse)
		for _, block := range f.Blocks {
			p.rewrite(block)
		}
		f.Order()
	}
}

// mayHeadList reports whether a value may keep any number of objects alive.
func mayHeadList(value *ir.Value) bool { return value.Type.May(ir.TypeTable | ir.TypeClosure) }

// placer decides how each block holds its values on entry. All start as stable, and
// are only ever held more weakly, until every edge offers what its target expects.
type placer struct {
	walker
	entries [][]hold // by block: how its live values, then its parameters, are held
}

func newPlacer(f *ir.Function) *placer {
	p := &placer{walker: newWalker(f)}
	for _, block := range f.Blocks {
		p.entries = append(p.entries, make([]hold, len(p.liveIn[block.ID])+len(block.Params)))
	}
	for i, input := range p.liveIn[0] {
		if input.Owned {
			p.entries[0][i] = owned
		}
	}
	return p
}

// analyse weakens what a block's successors expect to what it can offer.
func (p *placer) analyse(block *ir.Block, again func(*ir.Block)) {
	p.rewrites = false
	p.walk(block, p.entries[block.ID])
	for _, edge := range block.Succs {
		offers, dying := p.offer(edge)
		expected := p.entries[edge.To.ID]
		for i, offered := range offers {
			if offered == dependent && len(dying) > 0 {
				offered = owned // the edge's releases end the loan
			}
			if offered > expected[i] {
				expected[i] = offered
				again(edge.To)
			}
		}
	}
}

// rewrite adds the counts of a block, and those that bring each edge to what its target expects.
func (p *placer) rewrite(block *ir.Block) {
	p.rewrites = true
	p.walk(block, p.entries[block.ID])
	block.Instrs = p.output
	for i, param := range block.Params {
		param.Owned = p.entries[block.ID][len(p.liveIn[block.ID])+i] == owned
	}
	for i, edge := range block.Succs {
		p.output = nil
		offers, dying := p.offer(edge)
		for j, value := range slices.Concat(p.liveIn[edge.To.ID], edge.Args) {
			if p.entries[edge.To.ID][j] == owned && offers[j] != owned && p.root(value) != nil {
				p.emit(ir.OpRetain, value)
			}
		}
		for _, root := range dying {
			p.emit(ir.OpRelease, root)
		}
		home := block
		if len(p.output) > 0 && len(block.Succs) > 1 {
			home = p.f.SplitEdge(block, &block.Succs[i])
		}
		home.Instrs = slices.Insert(home.Instrs, len(home.Instrs)-1, p.output...)
	}
}

// offer returns how the block that has just been walked holds each value of an edge's
// target, and the counts for which that target has no use.
func (p *placer) offer(edge ir.Edge) (offers []hold, dying []*ir.Value) {
	dying = slices.DeleteFunc(p.counted(), func(root *ir.Value) bool { return p.isLiveIn(root, edge.To) })
	for _, value := range p.liveIn[edge.To.ID] {
		offers = append(offers, p.holdOf(value))
	}
	for i, arg := range edge.Args {
		offered := p.holdOf(arg)
		switch at := slices.Index(dying, p.track(arg)); {
		case p.track(edge.To.Params[i]) == nil:
			offered = stable
		case at >= 0: // the count moves to the parameter
			dying = slices.Delete(dying, at, at+1)
		case offered == owned:
			offered = dependent
		}
		offers = append(offers, offered)
	}
	return offers, dying
}
