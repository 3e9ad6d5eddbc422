-- The pcall that passes the limit on nesting may be one that a library function makes.
local function nested(depth, action)
  if depth == 0 then return action() end
  return pcall(nested, depth - 1, action)
end

local wrong = 0
local function substitute()
  local text, count = ("ab"):gsub(".", pcall)
  if text ~= "ab" or count ~= 2 then wrong = wrong + 1 end
end
local function read()
  local chunk, problem = load(function() end)
  if type(chunk) ~= "function" and type(problem) ~= "string" then wrong = wrong + 1 end
end
for depth = 190, 205 do
  pcall(nested, depth, substitute)
  pcall(nested, depth, read)
end
print(wrong)

local depth = 0
local function reader()
  depth = depth + 1
  if depth < 150 then assert(load(reader)) end
end
reader()
print(depth)
