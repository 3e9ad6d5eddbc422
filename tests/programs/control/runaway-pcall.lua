-- A recursion through pcall ends early, before its ever longer messages take quadratic time.
local depth = 0
local function dive()
  depth = depth + 1
  assert(pcall(dive))
end
local ok, message = pcall(dive)
print(ok, message:match "stack overflow$", depth > 150, depth < 250)
