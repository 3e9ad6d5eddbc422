-- Appends to full lists with a dense start and scattered later items. Cutting such a list makes
-- entries that are dense enough to form it again.
local seed = 5
local function random(n)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return seed // 256 % n + 1
end

local total = 0
for _ = 1, 150 do
  local size = 64 << random(2)
  local list, start, one_in = {}, random(size // 4), 3 + random(6)
  for i = 1, size do list[i] = i end
  for i = 1, random(8) do list[i + 0.5] = 0 end
  for i = start + 1, size - 1 do
    if random(one_in) > 1 then list[i] = nil end
  end
  list[size + 1] = size + 1
  for key, value in pairs(list) do
    assert(value == key or value == 0)
    total = total + value
  end
end
print(total)
