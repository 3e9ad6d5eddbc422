-- The io, os, debug and package libraries, and loaded code.
local data = require "data"
local cases = {}

cases["file:write"] = function(n)
  local words = data.words(n)
  local file = io.tmpfile()
  return function()
    file:seek("set")
    for i = 1, n do file:write(words[i], " ", i, "\n") end
    return n
  end
end

cases["file:write, floats"] = function(n)
  local floats = data.floats(n)
  local file = io.tmpfile()
  return function()
    file:seek("set")
    for i = 1, n do file:write(floats[i]) end
    return n
  end
end

cases["file:read, lines"] = function(n)
  local file = io.tmpfile()
  for i = 1, n do file:write(i, " and a line\n") end
  return function()
    file:seek("set")
    local sum = 0
    for _ = 1, n do sum = sum + #file:read() end
    return sum
  end
end

cases["file:read, bytes"] = function(n)
  local file = io.tmpfile()
  for i = 1, n do file:write(i, " and a line\n") end
  return function()
    file:seek("set")
    local sum = 0
    for _ = 1, n do sum = sum + #file:read(1) end
    return sum
  end
end

cases["file:read, numbers"] = function(n)
  local file = io.tmpfile()
  for i = 1, n do file:write(i, " and a line\n") end
  return function()
    file:seek("set")
    local sum = 0
    for _ = 1, n do sum = sum + file:read("n", "l") end
    return sum
  end
end

cases["file:read, all"] = function(n)
  local file = io.tmpfile()
  for i = 1, n do file:write(i, " and a line\n") end
  return function()
    file:seek("set")
    return file:read("a")
  end
end

cases["file:lines"] = function(n)
  local file = io.tmpfile()
  for i = 1, n do file:write(i, " and a line\n") end
  return function()
    file:seek("set")
    local sum = 0
    for line in file:lines() do sum = sum + #line end
    return sum
  end
end

cases["file:seek"] = function(n)
  local file = io.tmpfile()
  for i = 1, n do file:write(i, " and a line\n") end
  return function()
    local sum = 0
    for i = 1, n do sum = sum + file:seek("set", i) end
    return sum
  end
end

cases["io.type"] = function(n)
  return function()
    local sum = 0
    for _ = 1, n do sum = sum + #io.type(io.stdout) end
    return sum
  end
end

cases["io.open and close"] = function(n)
  return function()
    for _ = 1, n do io.open(arg[0]):close() end
    return n
  end
end

cases["os.clock"] = function(n)
  return function()
    for _ = 1, n do os.clock() end
    return n
  end
end

cases["os.time"] = function(n)
  return function()
    for _ = 1, n do os.time() end
    return n
  end
end

cases["os.time, of a date"] = function(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + os.time { year = 2000, month = 1, day = i % 28 + 1 } end
    return sum
  end
end

cases["os.date"] = function(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #os.date("!%Y-%m-%d %H:%M:%S", i) end
    return sum
  end
end

cases["os.date, table"] = function(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + os.date("!*t", i).sec end
    return sum
  end
end

cases["os.getenv"] = function(n)
  return function()
    for _ = 1, n do os.getenv("HOME") end
    return n
  end
end

cases["debug.traceback"] = function(n)
  return function()
    for _ = 1, n do debug.traceback() end
    return n
  end
end

cases["debug.getinfo"] = function(n)
  return function()
    local sum = 0
    for _ = 1, n do sum = sum + debug.getinfo(1, "Sl").currentline end
    return sum
  end
end

cases["require, loaded"] = function(n)
  return function()
    for _ = 1, n do require "data" end
    return n
  end
end

cases["load, small chunks"] = function(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + load("return " .. i)() end
    return sum
  end
end

cases["load, one large chunk"] = function(n)
  local source = "local x = 0 " .. ("x = x + 1 "):rep(n) .. "return x"
  return function() return load(source)() end
end

cases["load, running"] = function(n)
  local run = load "local sum = 0 for i = 1, ... do sum = sum + i % 7 end return sum"
  return function() return run(n) end
end

require("measure")(cases, ...)
