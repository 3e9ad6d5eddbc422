-- A test of a type in the fast copy says nothing once the general copy may have joined it.
local function twice(f) f() if #arg > 5 then for i = 1, 3 do print(twice(f), i, 1, 2) end end f() end
local function probe(t)
  local first = t.a
  local isText = type(t.a) == "string"
  local count = 0
  if isText then count = #first end
  local function bump() count = count + 1 end
  for i = 1, 2 do twice(bump) end
  return count
end
local rows = {}
for i = 1, 4 do rows[i] = {a = i % 2 == 0 and "abc" or {}} end
local n = 0
rows[3].a = nil
setmetatable(rows[3], {__index = function() n = n + 1; return n == 1 and {1, 2, 3, 4, 5, 6, 7} or "x" end})
for i = 1, #rows do print(probe(rows[i])) end
