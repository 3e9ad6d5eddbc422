-- Calls, errors and yields that cross a C module, which is tests/testdata/capi/probe.c.
-- build flags: --no-eval
local run = require("probe").run

print(run("call 2 1", math.max, 1.5, 2))
print(pcall(run, "call 1 0", error, "through C"))
print(run("pcall 1 0 0", error, "caught in C"))
local thread = coroutine.wrap(run)
print(thread("callk 1 1; yieldk 1; gettop", coroutine.yield, "from Lua"))
print(thread("from C"))
print(thread("done"))
local function descend(depth) return depth == 0 and 0 or 1 + run("call 1 1", descend, depth - 1) end
print(coroutine.wrap(descend)(90))
