-- A stack cell starts with what the general copy computed, where that joins the fast copy.
local function twice(f) f() if #arg > 5 then for i = 1, 3 do print(twice(f), i, 1, 2) end end f() end
local function probe(t)
  local double = t.a * 2
  local isNumber = type(t.a) == "number"
  local function flip() isNumber = not isNumber end
  for i = 1, 2 do twice(flip) end
  return isNumber, double
end
local rows = {}
for i = 1, 4 do rows[i] = {a = i} end
rawset(rows[3], ("a"):rep(1), ("7"):rep(1))
for i = 1, #rows do print(probe(rows[i])) end
