-- The main chunk runs again through debug.getinfo, and each run has its own variables.
local depth = (... or 0) + 1
local mine, count = { depth }, 0
local function bump()
  count = count + 1
  return mine[1], count
end
bump()
if depth < 3 then debug.getinfo(1, "f").func(depth) end
print(bump())
