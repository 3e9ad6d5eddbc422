package ownership

import (
	"slices"
	"strings"

	"github.com/neap-lua/neap/lower/ir"
	"github.com/neap-lua/neap/lower/primitive"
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
		// lazy list would hold all of it. A recursive body may raise before it has a frame.
		for _, param := range f.Params {
			param.Owned = !f.Recursive && param.Variable != nil && param.Variable.Reassigned &&
				param.Type.May(ir.TypeTable|ir.TypeClosure)
		}
	}
	for _, f := range functions {
		newPlacer(f).run()
	}
}

type placer struct {
	references
	liveIn  [][]*ir.Value
	entries [][]hold // by block: how its live values, then its parameters, are held
	changed []bool   // by block: whether it must be walked again

	// The state of the walk through one block.
	holds   []hold      // by value
	lastUse []int       // by value: the index of an instruction, or past them all
	live    []*ir.Value // what is counted or lent, and still to be used
	at      *ir.Instr
	output  []*ir.Instr
	final   bool // entries have settled, so the code is rewritten
}

func newPlacer(f *ir.Function) *placer {
	p := &placer{references: references{f, f.Definitions()}}
	p.liveIn = f.LiveIn(p.track)
	p.liveIn[0] = slices.DeleteFunc(f.Inputs(), func(input *ir.Value) bool { return p.track(input) == nil })
	p.holds, p.lastUse = make([]hold, f.NumValues), make([]int, f.NumValues)
	p.changed = make([]bool, len(f.Blocks))
	for _, block := range f.Blocks {
		p.entries = append(p.entries, make([]hold, len(p.liveIn[block.ID])+len(block.Params)))
		p.changed[block.ID] = true
	}
	for i, input := range p.liveIn[0] {
		if input.Owned {
			p.entries[0][i] = owned
		}
	}
	return p
}

// track is root, less the constants.
func (p *placer) track(value *ir.Value) *ir.Value {
	if root := p.root(value); root != nil && root.Const == nil {
		return root
	}
	return nil
}

func (p *placer) run() {
	blocks := p.f.Blocks
	for slices.Contains(p.changed, true) {
		for _, block := range blocks {
			if p.changed[block.ID] {
				p.changed[block.ID] = false
				p.walk(block)
			}
		}
	}
	p.final = true
	for _, block := range blocks {
		p.walk(block)
	}
	p.f.Order()
}

func (p *placer) holdOf(operand *ir.Value) hold {
	if root := p.track(operand); root != nil {
		return p.holds[root.ID]
	}
	return stable
}

func (p *placer) emit(op ir.Op, value *ir.Value) {
	if p.final {
		count := p.at.Derive(op, nil, value)
		if op == ir.OpRelease && slices.Contains(p.at.Spent, value) {
			count.Spent = count.Args
		}
		p.output = append(p.output, count)
	}
}

func (p *placer) findLastUses(block *ir.Block) {
	note := func(values []*ir.Value, index int) {
		for _, value := range values {
			if root := p.track(value); root != nil {
				p.lastUse[root.ID] = index
			}
		}
	}
	note(p.liveIn[block.ID], -1)
	note(block.Params, -1)
	for index, in := range block.Instrs {
		note(in.Results, index)
		note(in.Args, index)
	}
	if in := attempt(block); in != nil {
		note(in.Args, len(block.Instrs))
	}
	for _, edge := range block.Succs {
		note(edge.Args, len(block.Instrs))
		note(p.liveIn[edge.To.ID], len(block.Instrs))
	}
}

func (p *placer) walk(block *ir.Block) {
	p.findLastUses(block)
	p.live, p.output, p.at = p.live[:0], nil, block.Instrs[0]
	for i, value := range slices.Concat(p.liveIn[block.ID], block.Params) {
		if p.holds[value.ID] = p.entries[block.ID][i]; p.holds[value.ID] != stable {
			p.live = append(p.live, value)
		}
	}
	p.dropDead(-1)
	for index, in := range block.Instrs {
		p.at = in
		p.before(block, index)
		if in.Op == ir.OpReturn {
			p.dropDead(index)
		}
		if in.Op != ir.OpKeep && p.final {
			p.output = append(p.output, in)
		}
		if !in.Op.IsTerminator() {
			p.after(in, index)
		}
	}
	instrs := p.output
	for i := range block.Succs {
		p.output = nil
		p.cross(&block.Succs[i])
		if last := len(instrs) - 1; len(p.output) > 0 && len(block.Succs) == 1 {
			instrs = slices.Insert(instrs, last, p.output...)
		} else if len(p.output) > 0 {
			middle := p.f.SplitEdge(block, &block.Succs[i])
			middle.Instrs = append(p.output, middle.Instrs...)
		}
	}
	if p.final {
		block.Instrs = instrs
	}
}

// before takes the counts that an instruction needs.
func (p *placer) before(block *ir.Block, index int) {
	in := block.Instrs[index]
	effect := primitive.EffectOf(in)
	isLent := func(root *ir.Value) bool {
		for i, arg := range in.Args {
			if p.track(arg) == root && !consumes(in, i) {
				return true
			}
		}
		return false
	}
	for i, arg := range in.Args {
		if !consumes(in, i) || p.root(arg) == nil {
			continue
		}
		if root := p.track(arg); p.holdOf(arg) == owned && p.lastUse[root.ID] == index && !isLent(root) {
			p.holds[root.ID] = stable // moved, so a second mention is retained
		} else {
			p.emit(ir.OpRetain, arg)
		}
	}
	switch {
	case in == attempt(block):
		success := block.Succs[0]
		p.endLoans(anchored, func(root *ir.Value) bool {
			return p.isLiveIn(root, success.To) || slices.ContainsFunc(success.Args, func(arg *ir.Value) bool { return p.track(arg) == root })
		})
	case effect >= primitive.Writes:
		p.endLoans(anchored, func(root *ir.Value) bool {
			return p.lastUse[root.ID] > index || effect == primitive.RunsLua && isLent(root)
		})
	}
	if effect == primitive.RunsLua && p.final {
		in.Owned = slices.DeleteFunc(slices.Clone(p.live), func(root *ir.Value) bool { return p.holds[root.ID] != owned })
		if in.Op == ir.OpCall && mayOutlastArguments(in) {
			in.Spent = slices.DeleteFunc(slices.Clone(in.Owned), func(root *ir.Value) bool { return !p.isSpent(root, in, index) })
		}
	}
}

// isSpent reports whether a call has a value that may head a long list as just one argument, and is its last use.
func (p *placer) isSpent(root *ir.Value, call *ir.Instr, index int) bool {
	mentions := slices.DeleteFunc(slices.Clone(call.Args), func(arg *ir.Value) bool { return p.track(arg) != root })
	return p.lastUse[root.ID] == index && len(mentions) == 1 && p.track(call.Args[0]) != root && root.Type.May(ir.TypeTable|ir.TypeClosure)
}

// mayOutlastArguments reports whether a callee is likely to run on after it has lost its arguments.
func mayOutlastArguments(call *ir.Instr) bool {
	if call.Callee != nil {
		return call.Callee.ReturnsPack
	}
	callee := call.Args[0].Const
	return callee == nil || callee.Kind != ir.ConstBuiltin || strings.HasSuffix(callee.Text, "pcall")
}

func (p *placer) after(in *ir.Instr, index int) {
	if in.Op != ir.OpNarrow {
		weakest := stable
		for _, arg := range in.Args {
			weakest = max(weakest, p.holdOf(arg))
		}
		for i, result := range in.Results {
			if p.track(result) == nil {
				continue
			}
			if p.holds[result.ID] = p.gives(in, i, weakest); p.holds[result.ID] != stable {
				p.live = append(p.live, result)
			}
		}
	}
	p.dropDead(index)
}

// endLoans takes a count of each needed value that is lent no more firmly than from.
func (p *placer) endLoans(from hold, needed func(*ir.Value) bool) {
	for _, root := range p.live {
		if held := p.holds[root.ID]; held >= from && held != owned && needed(root) {
			p.emit(ir.OpRetain, root)
			p.holds[root.ID] = owned
		}
	}
}

// dropDead releases what nothing after an instruction uses.
func (p *placer) dropDead(index int) {
	isNeeded := func(root *ir.Value) bool { return p.lastUse[root.ID] > index }
	for _, root := range p.live {
		if p.holds[root.ID] == owned && !isNeeded(root) {
			p.endLoans(dependent, isNeeded)
			p.emit(ir.OpRelease, root)
		}
	}
	p.live = slices.DeleteFunc(p.live, func(root *ir.Value) bool { return !isNeeded(root) })
}

func (p *placer) isLiveIn(root *ir.Value, block *ir.Block) bool {
	_, found := slices.BinarySearchFunc(p.liveIn[block.ID], root, func(a, b *ir.Value) int { return a.ID - b.ID })
	return found
}

// cross makes the holds at the end of a block agree with those that an edge's target expects.
func (p *placer) cross(edge *ir.Edge) {
	target := edge.To
	carried, expected := p.liveIn[target.ID], p.entries[target.ID]
	dying := slices.DeleteFunc(slices.Clone(p.live), func(root *ir.Value) bool {
		return p.holds[root.ID] != owned || p.isLiveIn(root, target)
	})
	values := slices.Concat(carried, edge.Args)
	offered := make([]hold, len(values))
	for i, value := range values {
		offered[i] = p.holdOf(value)
		if i < len(carried) || offered[i] != owned {
			continue
		}
		if at := slices.Index(dying, p.track(value)); at >= 0 && p.track(target.Params[i-len(carried)]) != nil {
			dying = slices.Delete(dying, at, at+1)
		} else {
			offered[i] = dependent
		}
	}
	for i, value := range values {
		if i >= len(carried) && p.track(target.Params[i-len(carried)]) == nil {
			continue
		}
		needed := offered[i]
		if needed == dependent && len(dying) > 0 {
			needed = owned
		}
		if needed > expected[i] {
			expected[i], p.changed[target.ID] = needed, true
		}
		if expected[i] == owned && offered[i] != owned && p.root(value) != nil {
			p.emit(ir.OpRetain, value)
		}
		if i >= len(carried) {
			target.Params[i-len(carried)].Owned = expected[i] == owned
		}
	}
	for _, root := range dying {
		p.emit(ir.OpRelease, root)
	}
}
