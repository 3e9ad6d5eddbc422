-- The math library: which results are integers, the edges of each range, and seeded random numbers.
local show = require "show"
local min, max, huge = math.mininteger, math.maxinteger, math.huge

for _, x in ipairs { 3, -3.5, -0.0, min, 2.0 ^ 63, -2.0 ^ 63, -huge, 0 / 0, "2.5", "4" } do
  show(function() return math.floor(x), math.ceil(x), math.abs(x), math.tointeger(x), math.type(x), math.modf(x) end)
end
for _, pair in ipairs { { 7, -2 }, { -7, 2 }, { min, -1 }, { 1, 0 }, { 1, 0.0 }, { -7.5, 2 }, { -4.0, 2 }, { 3, huge }, { "7", 2 }, { 1, 1.0 }, { max, 2.0 ^ 63 } } do
  show(math.fmod, pair[1], pair[2])
  show(function() return math.min(pair[1], pair[2]), math.max(pair[1], pair[2]) end)
end
show(math.max, 1, 5.5, 3)
show(math.min)
show(math.floor, {})
show(math.sqrt)
show(math.type)
show(math.tointeger, {})
print(math.ult(1, -1), math.ult(-1, 1), math.pi, huge, min, max)

for _, name in ipairs { "sqrt", "exp", "log", "sin", "cos", "tan", "asin", "acos", "atan", "deg", "rad", "sinh", "cosh", "tanh", "log10" } do
  local f = math[name]
  show(function() return name, f(0), f(-0.0), f(1e-300), f(0.3), f(1), f(-1), f("2"), f(710), f(1e22), f(huge) end)
end
print(math.log(8, 2), math.log(1000, 10), math.log(81, 3), math.log(2 ^ -1074, 2), math.atan(1, -1), math.atan(-0.0, -1), math.atan(1, 0))
print(math.pow(2, 0.5), math.ldexp(0.75, 4), math.frexp(12))
local base = 10
print(("%.17g %.17g %.17g %.17g"):format(base ^ 15, base ^ -5, base ^ 1.7, math.sin(math.pi)), (-base) ^ 3, base ^ 309, base ^ -320)

print(math.randomseed(42))
print(math.random(), math.random(0), math.random(6), math.random(-3, 3), math.random(min, max), math.random(5, 5), math.random(1e3))
show(math.random, 0, -1)
show(math.random, -1)
show(math.random, 1.5)
show(math.random, 1, 2, 3)
print(math.random(1 << 40))
print(math.randomseed(-1, max))
print(math.random(100))
show(math.randomseed, 0.5)
local x, y = math.randomseed()
local first = math.random(0)
math.randomseed(x, y)
print(first == math.random(0))
