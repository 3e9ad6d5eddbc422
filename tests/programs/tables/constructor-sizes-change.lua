-- A constructor's tables grow to one size for a while, then to another. What the constructor
-- has learnt of their size never shows.
local names = { "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r",
  "s", "t", "u", "v", "w", "x", "y", "z" }

local function make(fields, items)
  local made = { tag = "made" }
  for i = 1, fields do made[names[i]] = i end
  for i = 1, items do made[i] = { i } end
  return made
end

local kept = {}
for _, size in ipairs({ { 0, 0 }, { 26, 0 }, { 3, 5 }, { 0, 70 }, { 26, 64 }, { 1, 1 } }) do
  local total = 0
  for round = 1, 60 do
    local made = make(size[1], size[2])
    if round % 7 == 0 then made[made] = 0 end
    if round % 5 == 0 then kept[#kept + 1] = made end
    for _, value in pairs(made) do
      total = total + (type(value) == "table" and value[1] or tonumber(value) or 0)
    end
    assert(#made == size[2] and made[size[2] + 1] == nil)
  end
  print(size[1], size[2], total)
end
print(#kept)
