-- One site meets shapes that keep its key in the same slot, in another, beyond the first few, or not at all.
local function wide(count)
  local object = { a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10 }
  if count > 10 then object.k = 11 end
  if count > 11 then object.l = 12 end
  return object
end

local function touch(object, round)
  local before = object.x
  object.x = round
  return tostring(before) .. ">" .. tostring(rawget(object, "x"))
end

for round = 1, 3 do
  local objects = {
    { x = 1 }, { x = 2, y = 3 }, { y = 4, x = 5 }, { y = 6 }, {}, { y = 7, z = 8 }, { x = nil, y = 9 }, wide(10), wide(11), wide(12),
    setmetatable({ x = nil }, { __index = { x = "inherited" }, __newindex = {} }), { [true] = 1, x = 10 },
  }
  for _ = 1, 2 do
    local line = {}
    for i, object in ipairs(objects) do line[i] = touch(object, round) end
    print(table.concat(line, " "))
  end
end
