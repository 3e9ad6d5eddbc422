-- Records that look alike at their constructor, and differ later.
local function weight(parts)
  local total = 0
  for _, part in ipairs(parts) do
    part.uses = part.uses + 1
    total = total + part.mass * part.uses
  end
  return total
end
local parts = {}
for i = 1, 5 do parts[i] = { mass = i / 2, uses = 0 } end
local function alter(index, change) coroutine.wrap(change)(parts[index]) end
print(weight(parts))
alter(2, function(part) part.colour = "red" end)
print(weight(parts))
alter(3, function(part) setmetatable(part, { __index = { mass = 100 } }).mass = nil end)
print(weight(parts))
alter(4, function(part)
  part.uses = nil
  setmetatable(part, { __index = function() return 7 end, __newindex = function(_, key, value) print(key, value) end })
end)
print(weight(parts))
alter(5, function(part) part.mass = nil end)
print(pcall(weight, parts))
