-- Many small functions, each of which calls the one before.
local M = { f0 = function(t, n) return n end }
-- repeat
function M.fTHIS(t, n)
  local sum = 0
  for i = 1, #t do
    if t[i] > n then sum = sum + t[i] * THIS else sum = sum - 1 end
  end
  t.name = "f" .. sum
  return sum + M.fLAST(t, n % THIS)
end
-- end
print(M.f100({ 1, 2, 3 }, 2))
