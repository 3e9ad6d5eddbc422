-- An overflow can be caught again and again from deep down, and its memory is given back.
local function endless() return 1 + endless() end
local function overflows() return (select(2, pcall(endless)):find("stack overflow", 1, true)) ~= nil end

local function descend(depth)
  if depth == 0 then return overflows() and overflows() end
  local a, b, c = depth, depth, depth
  return descend(depth - 1) and a == b and c == depth
end

collectgarbage()
local before = collectgarbage("count")
print(descend(130000))
collectgarbage()
collectgarbage()
print(collectgarbage("count") - before < 8192)
