-- setUp lacks rt_try_
-- total has rt_try_
function setUp(t) t.a, t.b = t.c, t.d end
function total(t)
  local sum = 0
  for i = 1, #t do sum = sum + t[i] end
  return sum
end
local t = { 1, 2, 3 }
setUp(t)
print(total(t))
return setUp, total
