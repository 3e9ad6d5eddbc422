local function closer(action) return setmetatable({}, { __close = action }) end

-- Each __close sees the error of the one before, may yield, and is called from pcall's level.
local steps = coroutine.wrap(function()
  return xpcall(function()
    local outer <close> = closer(function(_, problem)
      coroutine.yield("outer: " .. problem .. ", called from " .. debug.getinfo(2, "n").name)
    end)
    local function inner()
      local failing <close> = closer(function(_, problem)
        coroutine.yield("inner: " .. problem)
        error("second", 0)
      end)
      error("first", 0)
    end
    inner()
  end, function(problem) return "<" .. problem .. ">" end)
end)
for _ = 1, 3 do print(steps()) end

-- Thousands of failing __close methods in a row need no more stack than one.
local function nest(depth)
  local guard <close> = closer(function(_, count) error(count + 1) end)
  if depth == 0 then error(0) end
  nest(depth - 1)
end
print(pcall(nest, 20000))

-- A failed coroutine closes its variables only when it is closed, and cannot yield then.
local failed = coroutine.create(function()
  local yielding <close> = closer(coroutine.yield)
  local noisy <close> = closer(function(_, problem) print("closing after", problem) end)
  error("broken", 0)
end)
print(coroutine.resume(failed))
print(coroutine.close(failed))
print(coroutine.close(failed))

print(pcall(function() local plain <close> = {} end))
print(pcall(function() for _ in next, {}, nil, 42 do end end))
print(pcall(function()
  local vanishing <close> = closer(print)
  getmetatable(vanishing).__close = nil
end))
