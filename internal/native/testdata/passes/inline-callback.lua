-- sum lacks closure|newcell|call
local function each(list, visit)
  for i = 1, #list do visit(list[i]) end
end
function sum(list)
  local total = 0
  each(list, function(value) total = total + value end)
  return total
end
for i = 1, 100 do print(sum { i, i }) end
return sum
