package tests

import "testing"

// The names come from the command line, so the compiler does not keep what they ask for.
func TestErasedDebugInformationIsAnError(t *testing.T) {
	t.Parallel()
	f := newFolder(t, map[string]string{"ask.lua": `
local captured = {}
local function subject() return captured end
local name = arg[1]:lower()
if debug[name] then debug[name](subject, arg[2] or 1, 1) end
print(debug.getinfo(1, "fuLl").currentline, debug.getinfo(1, "fuL")[name])
`})
	f.neap("build", "ask.lua").exits(0)
	for arguments, message := range map[string]string{
		"getupvalue":  "the upvalues of this compiled function are not available",
		"upvalueid":   "the upvalues of this compiled function are not available",
		"getlocal":    "local variables are not available",
		"sethook l":   "line hooks are not available",
		"sethook ''":  "count hooks are not available",
		"func":        "field 'func' of debug.getinfo is not available",
		"nups":        "field 'nups' of debug.getinfo is not available",
		"activelines": "field 'activelines' of debug.getinfo is not available",
	} {
		f.shell("./ask "+arguments).exits(1, message)
	}
	f.shell("./ask other").exits(0)
}
