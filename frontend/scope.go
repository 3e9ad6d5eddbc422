package frontend

import (
	"fmt"
	"slices"

	"github.com/neap-lua/neap/internal/slab"
)

// resolver binds names, walking the tree in the order of evaluation.
type resolver struct {
	*nodes
	variables slab.Slab[variable]
	functions slab.Slab[functionScope]
	source    string
	fault     *fault // the first one found
	function  *functionScope
	visible   map[string]*variable
	count     int    // of bindings
	clock     int    // orders declarations, stores, loops, blocks and gotos
	spine     []Expr // the open chains of expression
}

// fault is an error that name resolution finds.
type fault struct {
	at      Pos // what is wrong
	reached Pos // where a one-pass compiler finds out
	message string
	// cutShort says that a syntax error at reached would belong to the construct at fault.
	cutShort bool
}

// precedes reports whether a one-pass compiler meets the fault before a syntax error.
// It scans a token, checks the names before it, and only then asks whether the token fits.
func (f *fault) precedes(syntaxError Pos, wasScanned bool) bool {
	if f.reached.offset == syntaxError.offset {
		return wasScanned && !f.cutShort && f.at.offset < syntaxError.offset
	}
	return f.reached.offset < syntaxError.offset
}

// functionScope is a function that is being resolved.
type functionScope struct {
	node     *Function
	parent   *functionScope
	active   []*variable // in scope, oldest first
	captured []*variable // its upvalues
	blocks   []int       // when each open block began
	loops    []int       // when each open loop began
	labels   []*Label    // visible, oldest first
	byName   map[string]*Label
	pending  map[string][]pendingGoto // forward gotos by label, oldest first; "break" holds stray breaks
}

// variable is a Binding while it is in scope.
type variable struct {
	*Binding
	owner    *functionScope
	shadows  *variable
	declared int            // when
	stored   int            // when last, or zero
	labels   int            // how many were visible at its declaration
	reach    *functionScope // the innermost open function that can name it already
	mayLoop  bool           // a goto may run a store again without the declaration
	use      *Name          // for _ENV: the node that all globals share
}

func (r *resolver) tick() int {
	r.clock++
	return r.clock
}

func (r *resolver) report(at, reached Pos, message string) {
	if r.fault == nil {
		r.fault = &fault{at: at, reached: reached, message: message}
	}
}

// reportAfter reports a fault that shows at the token after end.
func (r *resolver) reportAfter(at, end Pos, cutShort bool, message string) {
	if r.fault == nil {
		r.fault = &fault{at: at, reached: tokenAfter(r.source, end).pos, message: message, cutShort: cutShort}
	}
}

func (r *resolver) reportLimit(at Pos, function *functionScope, what string, limit int) {
	if r.fault != nil {
		return
	}
	where := "main function"
	if function.parent.node != nil {
		where = fmt.Sprintf("function at line %d", function.node.First.Line)
	}
	reached := tokenAfter(r.source, at)
	r.report(at, reached.pos, fmt.Sprintf("too many %s (limit is %d) in %s%s", what, limit, where, reached.near()))
}

// checkRoom checks that the function has room for the bindings, after some hidden variables.
func (r *resolver) checkRoom(hidden int, bindings ...*Binding) {
	room := maxLocals - len(r.function.active) - hidden
	if len(bindings) > max(room, 0) {
		r.reportLimit(bindings[max(room, 0)].Pos, r.function, "local variables", maxLocals)
	}
}

func (r *resolver) declare(bindings ...*Binding) {
	function := r.function
	for _, binding := range bindings {
		binding.ID, binding.Level, binding.Owner = r.count, len(function.active), function.node
		binding.Outermost = len(function.blocks) == 1 && len(function.labels) == 0
		r.count++
		v := r.variables.Put(variable{
			Binding: binding, owner: function, reach: function, shadows: r.visible[binding.Name],
			declared: r.tick(), labels: len(function.labels),
		})
		r.visible[binding.Name] = v
		function.active = append(function.active, v)
	}
}

// scopeMark is what to restore at the end of a block.
type scopeMark struct{ variables, labels int }

func (r *resolver) openBlock() scopeMark {
	function := r.function
	function.blocks = append(function.blocks, r.tick())
	return scopeMark{len(function.active), len(function.labels)}
}

func (r *resolver) closeBlock(mark scopeMark) {
	function := r.function
	for _, v := range slices.Backward(function.active[mark.variables:]) {
		r.visible[v.Name] = v.shadows
	}
	for _, label := range function.labels[mark.labels:] {
		delete(function.byName, label.Name)
	}
	function.active = function.active[:mark.variables]
	function.labels = function.labels[:mark.labels]
	function.blocks = function.blocks[:len(function.blocks)-1]
}
