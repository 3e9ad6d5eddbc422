-- Loops whose numbers turn out not to be what they were in every earlier round.
local function sum(list)
  local total = 0
  for i = 1, #list do total = total + list[i] * 2 // 1 end
  return total
end
local list = {}
for i = 1, 50 do list[i] = i end
local function plant(value) return rawset(list, 40, select(-1, table.unpack { value })) end
local Money = setmetatable({}, { __mul = function(_, factor) return 1000 * factor end })
for _, value in ipairs { 40, 0.5, "7", "0x10", math.maxinteger, Money, true } do
  print(pcall(sum, plant(value)))
end

local function ratios(divisors)
  local out = {}
  for i, divisor in ipairs(divisors) do out[i] = 12 // divisor + 12 % divisor end
  return table.concat(out, " ")
end
for _, last in ipairs { 5, -1, 0 } do print(pcall(ratios, { 1, 2, last })) end

local function count(first, last, step)
  local rounds = 0
  for _ = first, last, step do rounds = rounds + 1 end
  return rounds
end
for step = -1, 1 do print(pcall(count, 1, 3, step)) end
