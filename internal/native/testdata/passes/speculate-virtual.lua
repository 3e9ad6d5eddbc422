-- distance lacks newtable|call|rt_sub\b
local Point = {}
Point.__index = Point
local function point(x, y) return setmetatable({ x = x, y = y }, Point) end
function Point.__sub(a, b) return point(a.x - b.x, a.y - b.y) end
function Point:length() return math.sqrt(self.x * self.x + self.y * self.y) end
function distance(a, b) return (a - b):length() end
for i = 1, 100 do print(distance(point(i / 2, 1.0), point(0.5, 2.0))) end
return distance
