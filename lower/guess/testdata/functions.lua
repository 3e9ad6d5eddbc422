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

local Cat, Dog = { __index = {} }, { __index = {} }
function Cat.__index:show()
  print(self) --> nil|table {lives}
end
function Dog.__index:show()
  print(self.tricks) --> nil|float
end
for _, pet in ipairs { setmetatable({ lives = 9 }, Cat), setmetatable({ tricks = 2.5 }, Dog) } do pet:show() end
