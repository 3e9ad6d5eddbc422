-- A callee may take over its arguments' references; each way of calling still sees every value.
local function two(a, b, ...) a = a and nil collectgarbage() return a or b.x, ... end
local t = { x = 1 }
print(two(t, t, t == t), t.x)
print(pcall(two, { x = 2 }, { x = 3 }, 4))
print(xpcall(error, type, {}))
local function fwd(...) two(...) return two(...) end
print(fwd({}, { x = 5 }, 6))
local function mk() return {}, { x = 7 } end
print(two(mk())) print(pcall(pcall, two, mk()))
print(setmetatable({}, { __call = two })({ x = 8 }))
print(coroutine.wrap(function(a) two(a, coroutine.yield(a.x)) end)({ x = 9 }))
for k in function(s, c) if not c then return s.x end end, { x = 10 } do print(k) end
