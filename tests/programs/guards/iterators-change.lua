-- Loops over pairs and ipairs that meet metamethods, and leave fast code halfway.
local function total(t)
  local sum = 0
  for key, value in pairs(t) do
    sum = sum + value
    if value == 2 then t[key] = nil end
  end
  for _, value in ipairs(t) do sum = sum + value end
  return sum
end
local function hidden(...) return coroutine.wrap(function(...) return ... end)(...) end
print(total { 1, 3, 5, a = 2, b = 4 })
print(total { 1, hidden "3", 5, a = 2, b = hidden(0.5), c = 6 })
print(total(hidden(setmetatable({}, { __pairs = function() return ipairs { 10, 20 } end }))))
print(total(hidden(setmetatable({}, { __index = function(_, i) return i < 4 and i or nil end }))))
print(pcall(total, hidden(nil)))

local function pick(...)
  local out = {}
  for i = -1, select("#", ...) + 1, 2 do out[#out + 1] = tostring((select(i, ...))) end
  return table.concat(out, " ")
end
for _ = 1, 2 do print(pick("a", nil, "c")) end
for i = -4, 4 do io.write("[", ("abc"):sub(i, i), " ", tostring((("abc"):byte(i))), "]") end
print()

for _ = 1, 2 do
  print(pcall(function() for key in next, { 1, 2, 3, 4 }, 3.0 do print(key) end end))
  print(pcall(function() local key = next({ 1, 2, 3, 4 }, 3.0); return key end))
end
