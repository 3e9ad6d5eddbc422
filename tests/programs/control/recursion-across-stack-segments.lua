-- Yields, errors and returns each cross many segments of stack.
local function dive(depth, action)
  if depth == 0 then return (action()) end
  local kept = { depth }
  return dive(depth - 1, action) + #kept
end

print(dive(50000, function() return 0 end))
print(pcall(dive, 50000, function() error({}, 0) end) == false)

local deep = coroutine.wrap(function()
  for _ = 1, 2 do
    print(pcall(dive, 50000, function() error(coroutine.yield("at the bottom"), 0) end))
  end
  return dive(50000, coroutine.yield)
end)
print(deep())
print(deep("first"))
deep("second")
print(deep(1))

local failed = coroutine.create(dive)
print(coroutine.resume(failed, 20000, function() error("left as it was", 0) end))
print(select(2, debug.traceback(failed):gsub("\n", "")))
print(coroutine.close(failed))

for _ = 1, 5 do coroutine.wrap(dive)(5000, coroutine.yield) end
collectgarbage()
