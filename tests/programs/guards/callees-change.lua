-- Inlined methods, metamethods and library functions that are replaced while a loop runs.
local Shape = {}
Shape.__index = Shape
function Shape:area() return self.side * self.side end
function Shape.__add(a, b) return setmetatable({ side = a.side + b.side }, Shape) end
local function put(target, key, value) coroutine.wrap(rawset)(target, key, value) end
local changes = {
  [3] = function() put(Shape, "area", function(self) return -self.side, "extra" end) end,
  [5] = function() put(Shape, "__add", function(a) return a end) end,
  [7] = function() put(math, "floor", math.ceil) end,
  [9] = function() put(Shape, "area", setmetatable({}, { __call = function() return 0.5 end })) end,
  [11] = function() put(Shape, "area", nil) end,
}
local unit = setmetatable({ side = 1.25 }, Shape)
print(pcall(function()
  for i = 1, 12 do
    if changes[i] then changes[i]() end
    print(i, math.floor((unit + unit):area()))
  end
end))
