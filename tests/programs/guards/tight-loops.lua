-- Loops whose bounds are tested once still see every change of a list, and each kind of number.
local function show(...) print(table.concat({ ... }, " ")) end
local function floats(n)
  local list = {}
  for i = 1, n do list[i] = i + 0.5 end
  return list
end

local function sum(list, first, last, step, shift)
  local total = 0
  for i = first, last, step do total = total + list[i + shift] end
  return total
end

local function sumDown(list, first, last)
  local total = 0
  for i = first, last, -1 do total = total + list[i] - list[first - i + 1] * 2 end
  return total
end

local function scale(to, from, n, factor)
  for i = 1, n do to[i] = from[i] * factor end
  return #to
end

local function shorten(list, alias, n)
  local total = 0
  for i = 1, n do
    total = total + (list[i] or 100)
    alias[#alias] = nil
  end
  return total
end

local function grow(list, alias, n)
  local total = 0
  for i = 1, n do
    total = total + list[i]
    if i % 3 == 0 then
      for _ = 1, 40 do alias[#alias + 1] = 0.25 end
    end
  end
  return total
end

local function label(list, n)
  local total = 0
  for i = 1, n do
    total = total + list[i]
    list.latest = total
    list[i * 3 + 20] = 1.5
  end
  return total
end

local function shiftObjects(list, n)
  for i = 1, n do list[i] = list[i + 1] end
  return #list
end

for _ = 1, 2 do
  local list, zeroBased = floats(10), floats(10)
  zeroBased[0], zeroBased[-1], zeroBased[12] = 0.5, -0.5, 7.0
  show(sum(list, 1, 10, 1, 0), sum(list, 10, 1, -3, 0), sum(list, 2, 11, 4, 0), sum(zeroBased, 0, 11, 1, -1))
  show(sum(list, math.maxinteger - 4, math.maxinteger, 2, math.mininteger + 7))
  show(sum(list, math.mininteger, math.mininteger + 4, 1, math.mininteger + 1))
  print(pcall(sum, list, math.mininteger, math.maxinteger, 1, math.mininteger + 1))
  print(pcall(sum, list, 1, 11, 1, 0))
  show(sum({ 1, 2, 3 }, 1, 3, 1, 0), sum({ 1.5, 2, 3.5, 4, 5, 6, 7.5 }, 1, 7, 1, 0), sum({ 1.5, "2", 3.5 }, 1, 3, 1, 0))
  show(sum(setmetatable({ 1.5, nil, 3.5 }, { __index = function(_, i) return i * 10 end }), 1, 5, 1, 0))
  show(sumDown(list, 10, 1), sumDown(zeroBased, 8, -1))

  local to = { 1, true, "three", {} }
  show(scale(to, list, 8, 2), scale(to, to, 8, 0.5), table.unpack(to))
  local seen = 0
  show(scale(setmetatable({ 1.5, nil, 3.5 }, { __newindex = function() seen = seen + 1 end }), list, 5, 2), seen)

  local shrinking, growing = floats(10), floats(6)
  show(shorten(shrinking, shrinking, 10), grow(growing, growing, 60), label(floats(18), 18))
  show(shiftObjects({ {}, {}, "a", {}, {} }, 5), shiftObjects({ {}, {}, {} }, 2))
end

local function relax(distances, weights)
  local least = math.huge
  for i = 1, #distances do
    distances[i] = distances[i] + weights[i]
    least = math.min(least, distances[i])
  end
  return least
end
for round = 1, 3 do
  local distances = { math.huge, 4, 3, math.huge, math.huge, math.huge, 2, round }
  show(relax(distances, { 1, 2, 3, 4, 5, 6, 7, 8 }), table.unpack(distances))
end
