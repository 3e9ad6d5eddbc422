-- Coroutines.
local data = require "data"
local cases = {}

cases["coroutine.wrap, switch"] = function(n)
  local function forever() while true do coroutine.yield(1) end end
  local resume = coroutine.wrap(forever)
  return function()
    local sum = 0
    for _ = 1, n do sum = sum + resume() end
    return sum
  end
end

cases["coroutine.resume, switch"] = function(n)
  local function forever() while true do coroutine.yield(1) end end
  local thread = coroutine.create(forever)
  return function()
    local sum = 0
    for _ = 1, n do sum = sum + select(2, coroutine.resume(thread)) end
    return sum
  end
end

cases["coroutine.resume, many live"] = function(n)
  local function forever() while true do coroutine.yield(1) end end
  local threads = data.list(n, function() return coroutine.create(forever) end)
  return function()
    for i = 1, n do coroutine.resume(threads[i]) end
    return n
  end
end

cases["coroutine.wrap, run to the end"] = function(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + coroutine.wrap(function() return i end)() end
    return sum
  end
end

cases["coroutine.wrap, abandon"] = function(n)
  local function forever() while true do coroutine.yield(1) end end
  return function()
    local sum = 0
    for _ = 1, n do sum = sum + coroutine.wrap(forever)() end
    return sum
  end
end

cases["coroutine.close"] = function(n)
  local function forever() while true do coroutine.yield(1) end end
  return function()
    for _ = 1, n do local thread = coroutine.create(forever); coroutine.resume(thread); coroutine.close(thread) end
    return n
  end
end

cases["coroutine.yield, across pcall"] = function(n)
  local resume = coroutine.wrap(function() while true do pcall(coroutine.yield, 1) end end)
  return function()
    local sum = 0
    for _ = 1, n do sum = sum + resume() end
    return sum
  end
end

cases["coroutine.yield, from depth"] = function(n)
  local function forever() while true do coroutine.yield(1) end end
  local function dive(k) return k == 0 and forever() or 1 + dive(k - 1) end
  local resume = coroutine.wrap(function() dive(n) end)
  return function()
    local sum = 0
    for _ = 1, n do sum = sum + resume() end
    return sum
  end
end

cases["coroutine.status, running, isyieldable"] = function(n)
  return function()
    local sum = 0
    for _ = 1, n do sum = sum + #coroutine.status(coroutine.running()) + (coroutine.isyieldable() and 1 or 0) end
    return sum
  end
end

require("measure")(cases, ...)
