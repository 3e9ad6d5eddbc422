package frontend

import (
	"fmt"
	"slices"
)

// pendingGoto is a goto whose label has not been seen yet, or a break outside any loop.
type pendingGoto struct {
	node *Goto
	when int
}

// breakLabel is what a stray break waits for. Being a keyword, it names no label.
const breakLabel = "break"

func (r *resolver) jump(node *Goto) {
	function := r.function
	if node.Target = function.byName[node.Name]; node.Target != nil {
		node.Backward = true
		return
	}
	if function.pending == nil {
		function.pending = map[string][]pendingGoto{}
	}
	function.pending[node.Name] = append(function.pending[node.Name], pendingGoto{node, r.tick()})
}

// defineLabels defines the labels at the start of statements, and returns how
// many there are. Level is the one at which their block began.
func (r *resolver) defineLabels(statements []Statement, level int) int {
	var run []*Label
	for _, statement := range statements {
		label, ok := statement.(*Label)
		if !ok {
			break
		}
		run = append(run, label)
	}
	next := tokenAfter(r.source, run[len(run)-1].Last, tokenSemicolon)
	if len(run) < len(statements) || next.kind == tokenUntil {
		level = len(r.function.active)
	}
	for _, label := range slices.Backward(run) {
		label.Level = level
		r.defineLabel(label, next.pos)
	}
	return len(run)
}

func (r *resolver) defineLabel(label *Label, reached Pos) {
	function := r.function
	if earlier := function.byName[label.Name]; earlier != nil {
		r.report(label.First, reached, fmt.Sprintf("label '%s' already defined on line %d", label.Name, earlier.First.Line))
	}
	if function.byName == nil {
		function.byName = map[string]*Label{}
	}
	function.byName[label.Name] = label
	function.labels = append(function.labels, label)

	// The label is visible to the gotos since its block began.
	waiting, blockBegan := function.pending[label.Name], function.blocks[len(function.blocks)-1]
	first := len(waiting)
	for first > 0 && waiting[first-1].when > blockBegan {
		first--
	}
	if first == len(waiting) {
		return
	}
	function.pending[label.Name] = waiting[:first]
	for _, jump := range waiting[first:] {
		jump.node.Target = label
	}
	oldest := waiting[first]
	inScope := function.active[:min(label.Level, maxLocals)]
	if index := slices.IndexFunc(inScope, func(v *variable) bool { return v.declared > oldest.when }); index >= 0 {
		r.report(oldest.node.First, reached, fmt.Sprintf("<goto %s> at line %d jumps into the scope of local '%s'",
			label.Name, oldest.node.Last.Line, inScope[index].Name))
	}
}

// checkGotos reports the first goto that is left without a label at the end of a function.
func (r *resolver) checkGotos(function *Function) {
	var oldest pendingGoto
	for _, waiting := range r.function.pending {
		if len(waiting) > 0 && (oldest.node == nil || waiting[0].when < oldest.when) {
			oldest = waiting[0]
		}
	}
	end, cutShort := function.Last, !function.hasEnd()
	switch node := oldest.node; {
	case node == nil:
	case node.Name == breakLabel:
		r.reportAfter(node.First, end, cutShort, fmt.Sprintf("break outside loop at line %d", node.Last.Line))
	default:
		r.reportAfter(node.First, end, cutShort, fmt.Sprintf("no visible label '%s' for <goto> at line %d", node.Name, node.Last.Line))
	}
}
