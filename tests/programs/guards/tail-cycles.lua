-- States that tail-call each other: replaced on the way, raising, with their own upvalues, and for a long time.
local function put(target, key, value) coroutine.wrap(rawset)(target, key, value) end
local function machine(step)
  local states = {}
  function states.up(n, total, extra)
    if n == 0 then return "up", total, extra end
    if n == -1 then error("negative", total) end
    return states.down(n - 1, total + step)
  end
  function states.down(n, total)
    if n == 0 then return end
    return states.up(n - 1, total * 2 % 1000, n, "ignored")
  end
  return states
end

local one, ten = machine(1), machine(10)
for round = 1, 5 do
  if round == 2 then put(one, "down", ten.down) end
  if round == 3 then put(ten, "up", math.max) end
  if round == 4 then put(ten, "up", setmetatable({}, { __call = function(_, n) return "object", n end })) end
  if round == 5 then put(one, "down", nil) end
  print(pcall(one.up, 6, 0))
  print(pcall(one.up, 5, 0.5))
end

local fresh = machine(0)
print(fresh.up(1000000, 1))
for level = 1, 2 do print(pcall(function() return (fresh.up(-1, level)) end)) end
