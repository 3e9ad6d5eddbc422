-- Functions, varargs, errors and metamethods. Callees come from lists, so that no compiler knows them.
local data = require "data"
local cases = {}

cases["call"] = function(n)
  local functions = data.list(n, function(k) return function(x) return x + k end end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + functions[i](i) end
    return sum
  end
end

cases["call, three results"] = function(n)
  local functions = data.list(n, function(k) return function(x) return x, k, 1 end end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + select(2, functions[i](i)) end
    return sum
  end
end

cases["call, deep recursion"] = function(n)
  local function depth(k) return k == 0 and 0 or 1 + depth(k - 1) end
  return function() return depth(n) end
end

cases["call, tail"] = function(n)
  local states = {}
  for i = 0, 1 do
    states[i] = function(k) if k == 0 then return n end return states[k % 2](k - 1) end
  end
  return function() return states[0](n) end
end

cases["closure, make"] = function(n)
  local kept = {}
  return function()
    for i = 1, n do kept[i] = function() return i end end
    return n
  end
end

cases["closure, assign a capture"] = function(n)
  local functions = data.list(n, function(k) return function() k = k + 1 return 1 end end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + functions[i]() end
    return sum
  end
end

cases["closure, iterator"] = function(n)
  local function upto(k)
    local i = 0
    return function() i = i + 1 if i <= k then return i, i end end
  end
  return function()
    local sum = 0
    for _, value in upto(n) do sum = sum + value end
    return sum
  end
end

cases["global, read and write"] = function(n)
  return function()
    COUNT = 0
    for i = 1, n do COUNT = COUNT + i end
    return COUNT
  end
end

cases["varargs, pass on"] = function(n)
  local functions = data.list(n, function(k) return function(...) return math.max(k, ...) end end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + functions[i](i, 2, 3) end
    return sum
  end
end

cases["varargs, to a table"] = function(n)
  local functions = data.list(n, function(k) return function(...) return #{ k, ... } end end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + functions[i](i, 2, 3) end
    return sum
  end
end

cases["varargs, select loop"] = function(n)
  local integers = data.integers(n)
  local function total(...)
    local sum = 0
    for i = 1, 20 do sum = sum + select(i, ...) end
    return sum
  end
  return function() return total(table.unpack(integers)) end
end

cases["type"] = function(n)
  local words = data.words(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + (type(words[i]) == "string" and 1 or 0) end
    return sum
  end
end

cases["assert"] = function(n)
  local integers = data.integers(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + assert(integers[i], "missing") end
    return sum
  end
end

cases["pcall"] = function(n)
  local functions = data.list(n, function(k) return function() return k end end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + select(2, pcall(functions[i])) end
    return sum
  end
end

cases["xpcall"] = function(n)
  local functions = data.list(n, function(k) return function() return k end end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + select(2, xpcall(functions[i], print)) end
    return sum
  end
end

cases["error, string"] = function(n)
  local functions = data.list(n, function(k) return function() error("failed" .. k % 2) end end)
  return function()
    for i = 1, n do pcall(functions[i]) end
    return n
  end
end

cases["error, table"] = function(n)
  local functions = data.list(n, function(k) return function() error({ k }) end end)
  return function()
    for i = 1, n do pcall(functions[i]) end
    return n
  end
end

cases["error, run-time"] = function(n)
  local functions = data.list(n, function(k) return function(t) return t.x + k end end)
  return function()
    for i = 1, n do pcall(functions[i]) end
    return n
  end
end

cases["error, through frames"] = function(n)
  local function dive(k) if k == 0 then error(n) end return 1 + dive(k - 1) end
  return function() return select(2, pcall(dive, n)) end
end

cases["to-be-closed"] = function(n)
  local guard = setmetatable({}, { __close = function() end })
  return function()
    for _ = 1, n do local _ <close> = guard end
    return n
  end
end

cases["setmetatable and getmetatable"] = function(n)
  local class, kept = {}, {}
  return function()
    for i = 1, n do kept[i] = getmetatable(setmetatable({}, class)) end
    return n
  end
end

cases["method, inherited"] = function(n)
  local Base = { get = function(self) return self.x end }
  local class = { __index = setmetatable({}, { __index = setmetatable({}, { __index = Base }) }) }
  local objects = data.list(n, function(i) return setmetatable({ x = i }, class) end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + objects[i]:get() end
    return sum
  end
end

cases["method, many classes"] = function(n)
  local classes = data.list(8, function(k) return { __index = { get = function() return k end } } end)
  local objects = data.list(n, function(i) return setmetatable({}, classes[i % 8 + 1]) end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + objects[i]:get() end
    return sum
  end
end

cases["__index"] = function(n)
  local objects = data.list(n, function(k) return setmetatable({}, { __index = function() return k end }) end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + objects[i].x end
    return sum
  end
end

cases["__newindex"] = function(n)
  local objects = data.list(n, function(k) return setmetatable({}, { __newindex = function() return k end }) end)
  return function()
    for i = 1, n do objects[i].x = i end
    return n
  end
end

cases["__call"] = function(n)
  local objects = data.list(n, function(k) return setmetatable({}, { __call = function() return k end }) end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + objects[i]() end
    return sum
  end
end

cases["__add"] = function(n)
  local objects = data.list(n, function(k) return setmetatable({}, { __add = function() return k end }) end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + (objects[i] + 1) end
    return sum
  end
end

cases["__concat"] = function(n)
  local objects = data.list(n, function(k) return setmetatable({}, { __concat = function() return k end }) end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + (objects[i] .. "x") end
    return sum
  end
end

cases["__len"] = function(n)
  local objects = data.list(n, function(k) return setmetatable({}, { __len = function() return k end }) end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #objects[i] end
    return sum
  end
end

cases["__eq"] = function(n)
  local objects = data.list(n, function(k) return setmetatable({}, { __eq = function() return k end }) end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + (objects[i] == objects[1] and 1 or 0) end
    return sum
  end
end

cases["__lt"] = function(n)
  local objects = data.list(n, function(k) return setmetatable({}, { __lt = function() return k end }) end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + (objects[i] < 1 and 1 or 0) end
    return sum
  end
end

cases["__tostring"] = function(n)
  local objects = data.list(n, function(k) return setmetatable({}, { __tostring = function() return "o" .. k % 2 end }) end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #tostring(objects[i]) end
    return sum
  end
end

require("measure")(cases, ...)
