-- Vectors in three dimensions, with operators.
local Vector = {}
Vector.__index = Vector

local function new(x, y, z) return setmetatable({ x = x, y = y, z = z }, Vector) end

function Vector.__add(a, b) return new(a.x + b.x, a.y + b.y, a.z + b.z) end
function Vector.__sub(a, b) return new(a.x - b.x, a.y - b.y, a.z - b.z) end

function Vector.__mul(a, b)
  if type(b) == "number" then return new(a.x * b, a.y * b, a.z * b) end
  return new(a.x * b.x, a.y * b.y, a.z * b.z)
end

function Vector:dot(other) return self.x * other.x + self.y * other.y + self.z * other.z end
function Vector:length() return math.sqrt(self:dot(self)) end
function Vector:unit() return self * (1 / self:length()) end

return { new = new }
