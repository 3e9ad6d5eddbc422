-- Freeing, cycles, weak tables and finalizers.
local data = require "data"
local cases = {}

cases["garbage, linked list"] = function(n)
  return function()
    local list
    for _ = 1, n do list = { list } end
    return n
  end
end

cases["garbage, cycles"] = function(n)
  local latest = {}
  return function()
    for _ = 1, n do local a = {}; a.self = a; latest[1] = a end
    return n
  end
end

cases["garbage, closure cycles"] = function(n)
  local latest = {}
  return function()
    for _ = 1, n do local a = {}; a.get = function() return a end; latest[1] = a end
    return n
  end
end

cases["garbage, cycles beside live data"] = function(n)
  local live = data.list(n * 10, function(i) return { i } end)
  return function()
    for _ = 1, n do local a = {}; a.self = a; live[1] = a end
    return n
  end
end

cases["collectgarbage"] = function(n)
  local live = data.list(n, function(i) return { i } end)
  return function()
    collectgarbage()
    return #live
  end
end

cases["collectgarbage, count"] = function(n)
  return function()
    for _ = 1, n do collectgarbage("count") end
    return n
  end
end

cases["weak values"] = function(n)
  local weak = setmetatable({}, { __mode = "v" })
  return function()
    for i = 1, n do weak[i] = {} end
    return n
  end
end

cases["weak keys"] = function(n)
  local weak = setmetatable({}, { __mode = "k" })
  return function()
    for i = 1, n do weak[{}] = i end
    return n
  end
end

cases["weak keys, chain"] = function(n)
  local weak, first = setmetatable({}, { __mode = "k" }), {}
  local key = first
  for _ = 1, n // 10 do weak[key] = {}; key = weak[key] end
  return function()
    collectgarbage()
    return #weak[first]
  end
end

cases["__gc"] = function(n)
  local class = { __gc = function() end }
  return function()
    for _ = 1, n do setmetatable({}, class) end
    return n
  end
end

require("measure")(cases, ...)
