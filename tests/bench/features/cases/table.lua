-- Tables and their library.
local data = require "data"
local cases = {}

cases["list, append"] = function(n)
  return function()
    local t = {}
    for i = 1, n do t[#t + 1] = i end
    return #t
  end
end

cases["list, fill"] = function(n)
  return function()
    local t = {}
    for i = 1, n do t[i] = i end
    return #t
  end
end

cases["list, fill backwards"] = function(n)
  return function()
    local t = {}
    for i = 1, n do t[n - i + 1] = i end
    return #t
  end
end

cases["list, fill from 0"] = function(n)
  return function()
    local t = {}
    for i = 1, n do t[i - 1] = i end
    return #t
  end
end

cases["list, read"] = function(n)
  local integers = data.integers(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + integers[i] end
    return sum
  end
end

cases["list, write"] = function(n)
  local integers = data.integers(n)
  return function()
    for i = 1, n do integers[i] = i end
    return n
  end
end

cases["list, queue"] = function(n)
  local queue, first = data.integers(n), 1
  return function()
    for i = 1, n do queue[first + n], queue[first], first = i, nil, first + 1 end
    return n
  end
end

cases["list, stack"] = function(n)
  local stack = {}
  return function()
    for i = 1, n do stack[#stack + 1] = i end
    for _ = 1, n do stack[#stack] = nil end
    return n
  end
end

cases["map, add strings"] = function(n)
  local words = data.words(n)
  return function()
    local t = {}
    for i = 1, n do t[words[i]] = i end
    return n
  end
end

cases["map, read strings"] = function(n)
  local words = data.words(n)
  local map = {}
  for i = 1, n do map[words[i]] = i end
  return function()
    local sum = 0
    for i = 1, n do sum = sum + map[words[i]] end
    return sum
  end
end

cases["map, missing strings"] = function(n)
  local words = data.words(n)
  local map = { a = 1 }
  return function()
    local sum = 0
    for i = 1, n do sum = sum + (map[words[i]] or 1) end
    return sum
  end
end

cases["map, add and remove"] = function(n)
  local words = data.words(n)
  local map = {}
  for i = 1, n do map[words[i]] = i end
  return function()
    for i = 1, n do map[words[i]], map[-i] = nil, i; map[words[i]], map[-i] = i, nil end
    return n
  end
end

cases["map, sparse integers"] = function(n)
  return function()
    local t = {}
    for i = 1, n do t[i * 1024] = i end
    return n
  end
end

cases["map, floats"] = function(n)
  local floats = data.floats(n)
  return function()
    local t = {}
    for i = 1, n do t[floats[i]] = i end
    return n
  end
end

cases["map, halves"] = function(n)
  return function()
    local t = {}
    for i = 1, n do t[i + 0.5] = i end
    return n
  end
end

cases["map, one long key"] = function(n)
  local key = data.text(n)
  local map = { [key] = 1 }
  return function()
    local sum = 0
    for _ = 1, n do sum = sum + map[key] end
    return sum
  end
end

cases["map, objects"] = function(n)
  local keys = data.list(n, function() return {} end)
  return function()
    local t = {}
    for i = 1, n do t[keys[i]] = i end
    return n
  end
end

cases["map, long strings"] = function(n)
  local keys = data.list(n, function(i) return data.text(60) .. i end)
  return function()
    local t = {}
    for i = 1, n do t[keys[i]] = i end
    return n
  end
end

cases["map, drain with next"] = function(n)
  local words = data.words(n)
  return function()
    local t = {}
    for i = 1, n // 10 do t[words[i]] = i end
    while next(t) do t[next(t)] = nil end
    return n
  end
end

cases["record, make"] = function(n)
  local kept = {}
  return function()
    for i = 1, n do kept[i] = { x = i, y = 2, z = 3 } end
    return n
  end
end

cases["record, add fields"] = function(n)
  local kept = {}
  return function()
    for i = 1, n do local r = {}; r.x = i; r.y = 2; r.z = 3; kept[i] = r end
    return n
  end
end

cases["record, many shapes"] = function(n)
  local records = data.list(n, function(i) return { ["k" .. i % 12] = 0, x = i } end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + records[i].x end
    return sum
  end
end

cases["record, copy"] = function(n)
  local record = { a = 1, b = 2, c = 3, d = 4 }
  return function()
    for _ = 1, n do local copy = {}; for key, value in pairs(record) do copy[key] = value end end
    return n
  end
end

cases["ipairs"] = function(n)
  local integers = data.integers(n)
  return function()
    local sum = 0
    for _, value in ipairs(integers) do sum = sum + value end
    return sum
  end
end

cases["pairs, list"] = function(n)
  local integers = data.integers(n)
  return function()
    local sum = 0
    for _, value in pairs(integers) do sum = sum + value end
    return sum
  end
end

cases["pairs, map"] = function(n)
  local words = data.words(n)
  local map = {}
  for i = 1, n do map[words[i]] = i end
  return function()
    local sum = 0
    for _, value in pairs(map) do sum = sum + value end
    return sum
  end
end

cases["next"] = function(n)
  local words = data.words(n)
  local map = {}
  for i = 1, n do map[words[i]] = i end
  return function()
    local sum, key, value = 0, next(map)
    while key do sum, key, value = sum + value, next(map, key) end
    return sum
  end
end

cases["rawget, rawset, rawlen, rawequal"] = function(n)
  local integers = data.integers(n)
  return function()
    for i = 1, n do rawset(integers, i, rawequal(rawget(integers, i), 0) or rawlen(integers)) end
    return n
  end
end

cases["table.insert"] = function(n)
  return function()
    local t = {}
    for i = 1, n do table.insert(t, i) end
    return #t
  end
end

cases["table.insert and remove, front"] = function(n)
  local integers = data.integers(n)
  return function()
    table.insert(integers, 1, 5)
    return table.remove(integers, 1)
  end
end

cases["table.remove"] = function(n)
  local t = {}
  return function()
    for i = 1, n do t[i] = i end
    local sum = 0
    for _ = 1, n do sum = sum + table.remove(t) end
    return sum
  end
end

cases["table.concat, strings"] = function(n)
  local words = data.words(n)
  return function() return table.concat(words, " ") end
end

cases["table.concat, integers"] = function(n)
  local integers = data.integers(n)
  return function() return table.concat(integers, ",") end
end

cases["table.move"] = function(n)
  local integers = data.integers(n)
  return function() return #table.move(integers, 1, n, 1, {}) end
end

cases["table.unpack and pack"] = function(n)
  local integers = data.integers(n)
  return function() return table.pack(table.unpack(integers)).n end
end

cases["table.unpack, short"] = function(n)
  local t = { 1, 2, 3 }
  return function()
    local sum = 0
    for _ = 1, n do sum = sum + select("#", table.unpack(t)) end
    return sum
  end
end

cases["table.sort, integers"] = function(n)
  local integers = data.integers(n)
  return function()
    local t = table.move(integers, 1, n, 1, {})
    table.sort(t)
    return t[1]
  end
end

cases["table.sort, strings"] = function(n)
  local words = data.words(n)
  return function()
    local t = table.move(words, 1, n, 1, {})
    table.sort(t)
    return t[1]
  end
end

cases["table.sort, function"] = function(n)
  local floats = data.floats(n)
  return function()
    local t = table.move(floats, 1, n, 1, {})
    table.sort(t, function(a, b) return a > b end)
    return t[1]
  end
end

cases["table.sort, sorted"] = function(n)
  local sorted = data.list(n, math.abs)
  return function()
    local t = table.move(sorted, 1, n, 1, {})
    table.sort(t)
    return t[1]
  end
end

require("measure")(cases, ...)
