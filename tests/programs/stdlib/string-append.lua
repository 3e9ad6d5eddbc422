-- Appending to a long string leaves the strings that it grew from as they were.
local text, stages = ("-"):rep(300), {}
for i = 1, 40 do
  text = text .. i
  stages[i] = text
end
local left, right = text .. "left", text .. "right"
print(left:sub(-8), right:sub(-8), text:sub(-8), left == right)
print((stages[20] .. "!"):sub(-5), stages[21]:sub(-5), #stages[20], #stages[21])
print(("%p"):format(stages[39]) == ("%p"):format(stages[40]))

local doubled = left .. left
doubled = doubled .. "x" .. doubled
print(#doubled, doubled:sub(1, #left) == left, doubled:sub(-#left) == left)

local positions = {}
for i, stage in ipairs(stages) do positions[stage] = i end
print(positions[stages[7]], positions[stages[7] .. 8], positions[left])
