-- A table that fast code keeps in registers has to be there, once, when a guess fails.
local Pair = {}
Pair.__index = Pair
local seen = {}
local function measure(value, keep)
  local pair = setmetatable({}, Pair)
  pair.first = value
  local alias = pair
  pair.second = 1
  pair.second = pair.second + pair.first
  if keep then seen[#seen + 1] = alias end
  pair.third = pair.second * 2
  return pair.third, rawequal(seen[#seen], pair)
end
local function hidden(...) return coroutine.wrap(function(...) return ... end)(...) end
for i, value in ipairs { 1, 2, hidden(0.5), hidden "3", 4 } do print(measure(value, i % 2 == 0)) end
rawset(Pair, hidden "__newindex", function(t, key, value) rawset(t, key, value + 10) end)
for i = 1, 2 do print(measure(i, true)) end
for _, pair in ipairs(seen) do print(pair.first, pair.second, pair.third) end
