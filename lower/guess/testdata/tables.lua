local point = { x = 1.5, y = 2.5 }
print(point) --> table {x y}
print(point.x) --> nil|float

local grown = { x = 1 }
if arg[1] then grown.later = "text" end
print(grown) --> table
print(grown.later) --> nil|string

local list = {}
table.insert(list, point)
for _, item in ipairs(list) do
  print(item.y) --> nil|float
end

print(io.read()) --> nil|?

local distances = { 0, math.huge }
print(distances[#arg]) --> nil|number mostly int
