-- Loops that end only through a finalizer, though none of their garbage needs allocating.
local function waitFor(work)
  local finished = false
  setmetatable({}, { __gc = function() finished = true end })
  local rounds = 0
  repeat rounds = rounds + work(rounds) until finished
  return rounds > 0
end
print(waitFor(function(n)
  local point = { x = n, y = 1 }
  return point.y
end))
print(waitFor(function(n)
  local function next() return n + 1 end
  return next() - n
end))
