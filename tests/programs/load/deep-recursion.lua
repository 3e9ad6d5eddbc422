-- Loaded code recurses as deep as in PUC Lua, where registers above the callee cost no depth.
local descend = load([[
  local left, descend = ...
  function descend()
    left = left - 1
    if left > 0 then descend() end
    local a, b, c, d, e, f, g, h
  end
  return function(depth) left = depth; descend(); return left end
]], "=descend", "t", {})()
print(coroutine.wrap(descend)(999000))
-- skip in: O0 checked counted stress (the tests' unoptimised C has larger frames)
