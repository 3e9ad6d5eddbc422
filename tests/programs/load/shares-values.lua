-- Loaded code shares upvalues, coroutines and the collector with the program.
local get, set = load("local a, b = 1, 2 return function() return a, b end, function(v) a = v end")()
print(debug.getupvalue(get, 2))
print(debug.upvalueid(get, 1) == debug.upvalueid(set, 1), debug.setupvalue(get, 2, "two"))
local own = "own"
local function read_own() return own end
debug.upvaluejoin(set, 1, read_own, 1)
set("changed")
print(read_own(), get())

local steps = coroutine.wrap(load([[
  local guard <close> = setmetatable({}, { __close = function() coroutine.yield("closing") end })
  for _, word in ipairs { ... } do coroutine.yield(word) end
  return "done"]]))
print(steps("a", "b"), steps(), steps(), steps())
coroutine.wrap(load("local kept = {} coroutine.yield(kept)"))()

print(load("local function down(n) if n == 0 then return 'bottom' end return down(n - 1) end return down(1e6)")())

-- A function outlives its chunk, and a chunk that has cached a method is freed safely.
for _ = 1, 3 do print(load("return function(s) return s:upper() end")()("text")) end

local weak = setmetatable({}, { __mode = "v" })
print(load("local weak = ... do local a, b, c = 1, 2, {} weak[1] = c end collectgarbage() return weak[1]")(weak))

-- A finalizer may load code while other code is being compiled.
local finalized, source = 0, "return 0" .. (" + #{ 'item' }"):rep(2000)
local function plant()
  setmetatable({}, { __gc = function() finalized = finalized + load("return 1")() end })
end
repeat
  plant()
  assert(load(source)() == 2000)
until finalized >= 3
print("finalized")

local pieces = { "return ", 4, "2, ", "...", "", "ignored" }
print(load(function() return table.remove(pieces, 1) end)("more"))
print(pcall(load, function() error("no more", 0) end))
print(load("return 1", "text", "b"))
print(pcall(load("return x", "=empty", "t", nil)))
