-- A division of integers in the fast copy says nothing once the general copy may have joined it.
local function twice(f) f() if #arg > 5 then for i = 1, 3 do print(twice(f), i, 1, 2) end end f() end
local function half(t)
  local q = t.a / t.b
  local count = 0
  local r = math.floor(q)
  local function bump() count = count + 1 end
  for i = 1, 2 do twice(bump) end
  return r, count
end
local rows = {}
for i = 1, 4 do rows[i] = {a = 10 * i, b = 3} end
rows[3][("a"):rep(1)] = tonumber("7.5")
rawset(rows[4], "b", 0.5)
for i = 1, #rows do print(half(rows[i])) end
