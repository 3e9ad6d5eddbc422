-- Operators on numbers, and the math library.
local data = require "data"
local cases = {}

cases["integer arithmetic"] = function(n)
  local integers = data.integers(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + integers[i] * 3 - i end
    return sum
  end
end

cases["integer // and %"] = function(n)
  local integers = data.integers(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + integers[i] // i + integers[i] % i end
    return sum
  end
end

cases["bitwise operators"] = function(n)
  local integers = data.integers(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + ((integers[i] << 3 ~ i >> 1) & 0xffff | 1) end
    return sum
  end
end

cases["float arithmetic"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + floats[i] * 1.5 / i end
    return sum
  end
end

cases["float // and %"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + floats[i] // 3 + floats[i] % 3 end
    return sum
  end
end

cases["float ^"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + floats[i] ^ 1.7 // 1 end
    return sum
  end
end

cases["mixed comparison"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + (floats[i] < i and 1 or 0) end
    return sum
  end
end

cases["math.floor"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.floor(floats[i]) end
    return sum
  end
end

cases["math.ceil"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.ceil(floats[i]) end
    return sum
  end
end

cases["math.abs"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.abs(floats[i]) end
    return sum
  end
end

cases["math.sqrt"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.sqrt(floats[i]) end
    return sum
  end
end

cases["math.min"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.min(floats[i], i) end
    return sum
  end
end

cases["math.max"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.max(floats[i], i, 7) end
    return sum
  end
end

cases["math.fmod"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.fmod(floats[i], 3) end
    return sum
  end
end

cases["math.modf"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.modf(floats[i]) end
    return sum
  end
end

cases["math.deg"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.deg(math.rad(floats[i])) // 1 end
    return sum
  end
end

cases["math.sin"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.sin(floats[i]) * 8 // 1 end
    return sum
  end
end

cases["math.cos"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.cos(floats[i]) * 8 // 1 end
    return sum
  end
end

cases["math.tan"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.tan(floats[i]) * 8 // 1 end
    return sum
  end
end

cases["math.asin"] = function(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.asin(1 / i) * 8 // 1 end
    return sum
  end
end

cases["math.acos"] = function(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.acos(1 / i) * 8 // 1 end
    return sum
  end
end

cases["math.atan"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.atan(floats[i], i) * 8 // 1 end
    return sum
  end
end

cases["math.exp"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.exp(floats[i] / 500) * 8 // 1 end
    return sum
  end
end

cases["math.log"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.log(floats[i]) * 8 // 1 end
    return sum
  end
end

cases["math.log, base"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.log(floats[i], 10) * 8 // 1 end
    return sum
  end
end

cases["math.tointeger"] = function(n)
  local integers = data.integers(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + math.tointeger(integers[i] + 0.0) end
    return sum
  end
end

cases["math.type"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #math.type(floats[i]) end
    return sum
  end
end

cases["math.ult"] = function(n)
  local integers = data.integers(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + (math.ult(integers[i], i) and 1 or 0) end
    return sum
  end
end

cases["math.random, float"] = function(n)
  math.randomseed(1)
  return function()
    local sum = 0
    for _ = 1, n do sum = sum + math.random() end
    return sum
  end
end

cases["math.random, range"] = function(n)
  math.randomseed(1)
  return function()
    local sum = 0
    for _ = 1, n do sum = sum + math.random(1, 1000) end
    return sum
  end
end

cases["math.randomseed"] = function(n)
  return function()
    for i = 1, n do math.randomseed(i) end
    return n
  end
end

require("measure")(cases, ...)
