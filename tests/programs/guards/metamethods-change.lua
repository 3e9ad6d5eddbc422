-- Inlined metamethods of every kind, where they stop being due, are replaced, or raise.
local function put(target, key, value) coroutine.wrap(rawset)(target, key, value) end
local function disguise(value) return coroutine.wrap(function() return value end)() end
local log = {}
local Point = {}
local function point(x) return setmetatable({ x = x }, Point) end
function Point.__index(self, key)
  if key == "double" then return self.x * 2 end
  if key == "broken" then error("no such field", 2) end
  return rawget(Point, key)
end
function Point.__newindex(_, key, value) log[#log + 1] = key .. "=" .. value end
function Point.__eq(a, b) return a.x == b.x and "yes" or nil end
function Point.__lt(a, b) return a.x < b.x and 0 end
function Point.__le(a, b) return a.x <= b.x end
function Point.__len(self, again) return rawequal(self, again) and self.x end
function Point.__concat(a, b) return a.x .. "+" .. tostring(b) end
function Point.__mul(a, b) return point(a * b.x) end
function Point.__call(self, ...) return self.x, select("#", ...), ... end
function Point:name() return "p" .. self.x end

local fixed = point(3)
local changes = {
  [2] = function() put(fixed, "double", "own") end,
  [3] = function() put(fixed, "extra", 0) end,
  [4] = function() put(Point, "__index", { double = "inherited", name = rawlen }) end,
  [5] = function() put(Point, "__newindex", nil) end,
  [6] = function() put(Point, "__eq", nil) end,
  [7] = function() put(Point, "__len", nil) end,
  [8] = function() put(Point, "__call", setmetatable({}, { __call = function(...) return select("#", ...) end })) end,
  [9] = function() put(Point, "__lt", rawequal) end,
}
local function forward(object, ...) return object(...) end
local function broken() return (fixed.broken) end
for i = 1, 10 do
  if changes[i] then changes[i]() end
  local fresh = point(i)
  fixed.extra = i
  print(i, point(i).double, fixed.double, fixed:name(), rawget(fixed, "extra"), point(i) == fixed, fixed == fixed, fresh ~= fixed)
  print(point(i) < fixed, fixed <= point(i), #fixed, fixed .. i, (2 * point(i)).x, fixed(i, nil))
  print(select(2, pcall(broken)), forward(fixed, i))
end
print(table.concat(log, " "), fixed == disguise(3))

local keys = setmetatable({ 10, 20, 30 }, { __index = disguise(function(_, key) return math.type(key) end) })
for i = 1, 8 do io.write(keys[i / 2], " ") end
for i = 0, 3 do print(table.pack(("abc"):byte(i, i + 1)).n, (function() local a, b = ("abc"):byte(i, i + 1); return a, b end)()) end

math.randomseed(7)
for i = 1, 4 do print(math.random(), math.random(6), math.random(-3, 3), math.random(3 - math.min(i, 3))) end
