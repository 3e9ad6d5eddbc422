package frontend

// Resolution finds out how closures use each variable, so that lowering can choose
// between a copy and a shared cell before it rewrites anything:
//
//	local a = 1; a = 2; f(function() return a end)    -- Captured: a copy will do
//	local b = 1; f(function() return b end); b = 2    -- AssignedAfterCapture
//	local c; while x do c = g(); f(function() return c end) end    -- so is c, on the next round
//
// It walks the source in order, so only a loop or a label can make an earlier
// store run later. It does not look at which branches can run: a variable may be
// taken for AssignedAfterCapture when it is not, but never the reverse.

import "slices"

// reach makes v an upvalue of function, and of the functions between that and its owner.
func (r *resolver) reach(v *variable, function *functionScope, at Pos) {
	if v.reach == function {
		return
	}
	r.reach(v, function.parent, at)
	v.reach = function
	if function.node.Upvalues = append(function.node.Upvalues, v.Binding); len(function.node.Upvalues) > maxUpvalues {
		r.reportLimit(at, function, "upvalues", maxUpvalues)
	}
	function.captured = append(function.captured, v)
	v.Captured = true
	v.CapturedByOthers = v.CapturedByOthers || function.node != v.Function
	// An earlier store runs again if a loop holds both it and this closure, but not the declaration.
	inSameLoop := slices.ContainsFunc(v.owner.loops, func(began int) bool { return v.declared < began && began < v.stored })
	v.AssignedAfterCapture = v.AssignedAfterCapture || inSameLoop || v.mayLoop
}

// store records an assignment, whose value has been resolved.
func (r *resolver) store(target Expr) {
	name, ok := target.(*Name)
	if !ok {
		return
	}
	v := r.visible[name.Text]
	v.Assigned, v.stored = true, r.tick()
	v.AssignedAfterCapture = v.AssignedAfterCapture || v.Captured
	v.mayLoop = v.mayLoop || len(v.owner.labels) > v.labels
}
