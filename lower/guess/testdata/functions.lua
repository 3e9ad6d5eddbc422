local Shape = {}
Shape.__index = Shape
function Shape:area() return self.side * self.side end
function Shape.__unm(shape) return shape.side > 0 end

local square = setmetatable({ side = 2 }, Shape)
print(square.area) --> nil|function Shape.area@3
print(square:area()) --> int
print(-square) --> bool

local function describe(value)
  if type(value) == "string" then
    local texts = { value }
    print(texts[1]) --> nil|string
  end
end
describe(square)
describe("square")
