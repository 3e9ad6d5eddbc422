-- A constant string is compiled ahead of time, and behaves as any loaded chunk does.
-- build flags: --no-eval
local band = assert(load "return function(a, b) return a & b end")()
print(band(12, 10))

local counters = {}
for i = 1, 2 do counters[i] = load("local n = ... return function() n = n + 1 return n end")(i * 10) end
print(counters[1](), counters[2](), counters[1]())
print(load "return" == load "return")

print(pcall(load "local t\nreturn t.x"))
print(pcall(load("local t\nreturn t.x", "=named")))
print(pcall(load, "return 1", "=text", "b"))

load "shared = math.pi // 1"()
print(shared, load "_ENV = { shared = 'own' } return shared"(), load "return load 'return shared'()"())
