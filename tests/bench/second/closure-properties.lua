-- Property-based testing: generators are composed from closures, and failing cases shrink through coroutines.
local Rng = require "lib.rng"
local util = require "lib.util"

local SEEDS = 60 * (tonumber(arg[1]) or 1)

-- A generator is a function of draw, which gives a number below its argument. Smaller draws give simpler values.
local function integer(low, high)
  return function(draw) return low + draw(high - low + 1) end
end

local function map(generator, f)
  return function(draw) return f(generator(draw)) end
end

local function bind(generator, f)
  return function(draw) return f(generator(draw))(draw) end
end

local function vector(item, count)
  return function(draw)
    local list = {}
    for i = 1, count do list[i] = item(draw) end
    return list
  end
end

local function list_of(item, longest)
  return bind(integer(0, longest), function(count) return vector(item, count) end)
end

local function fold(list, value, f)
  for _, item in ipairs(list) do value = f(value, item) end
  return value
end

local word = map(list_of(map(integer(97, 102), string.char), 8), table.concat)
local interval = bind(integer(0, 90), function(low)
  return map(integer(low, low + 10), function(high) return { low = low, high = high } end)
end)

local function for_all(name, ...)
  local generators = { ... }
  return function(check)
    return { name = name, run = function(draw)
      local values = {}
      for i, generator in ipairs(generators) do values[i] = generator(draw) end
      return pcall(check, util.unpack(values))
    end }
  end
end

local properties = {
  for_all("reversal swaps the halves", word, word)(function(a, b)
    assert((a .. b):reverse() == b:reverse() .. a:reverse())
  end),
  for_all("scaling distributes", list_of(integer(-50, 50), 20), integer(1, 9))(function(list, k)
    local scaled = fold(list, 0, function(sum, n) return sum + k * n end)
    assert(scaled == k * fold(list, 0, function(sum, n) return sum + n end))
  end),
  for_all("sums stay small", list_of(integer(0, 99), 20))(function(list)
    assert(fold(list, 0, function(sum, n) return sum + n end) < 1100)
  end),
  for_all("few meetings clash", list_of(interval, 12), integer(0, 100))(function(meetings, time)
    assert(fold(meetings, 0, function(n, m) return m.low <= time and time <= m.high and n + 1 or n end) < 3)
  end),
}

local function replay(draws, position, value)
  local used = {}
  return function(limit)
    local i = #used + 1
    used[i] = math.min(i == position and value or draws[i] or 0, limit - 1)
    return used[i]
  end, used
end

local function simpler(draws)
  return coroutine.wrap(function()
    for position, value in ipairs(draws) do
      if value > 1 then coroutine.yield(replay(draws, position, math.floor(value / 2))) end
      if value > 0 then coroutine.yield(replay(draws, position, value - 1)) end
    end
  end)
end

local function shrink(property, draws, steps)
  for draw, used in simpler(draws) do
    if not property.run(draw) then return shrink(property, used, steps + 1) end
  end
  return steps
end

for _, property in ipairs(properties) do
  local passed, failed, steps = 0, 0, 0
  for seed = 1, SEEDS do
    local rng = Rng.new(seed * 7919)
    for _ = 1, 400 do
      local draws = {}
      local function draw(limit)
        draws[#draws + 1] = rng:int(limit) - 1
        return draws[#draws]
      end
      if not property.run(draw) then
        failed, steps = failed + 1, shrink(property, draws, steps)
        break
      end
      passed = passed + 1
    end
  end
  util.printf("%-26s %6d passed, %3d failed, %5d steps of shrinking", property.name, passed, failed, steps)
end
