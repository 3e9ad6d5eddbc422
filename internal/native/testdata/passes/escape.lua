-- ranked has :light.* = closure
-- ranked has :slot.* = newcell
function ranked(list)
  local comparisons = 0
  table.sort(list, function(a, b)
    comparisons = comparisons + 1
    return a < b
  end)
  return comparisons
end
return ranked
