-- A closure that is called at once keeps its upvalues until it returns, even if it is inlined.
local finalized = { __gc = function() print("finalized") end }
local function holding(object)
  return function()
    collectgarbage()
    print("running")
    return object
  end
end
for _ = 1, 2 do
  holding(setmetatable({}, finalized))()
  collectgarbage()
end
