-- The row is read before the loop, and each item once.
-- rowSum has (?s)rt_try_get_present_item.*jump.*rt_try_get_present_item
-- rowSum lacks (?s)rt_try_get_present_item.*rt_try_get_present_item.*rt_try_get_present_item
function rowSum(rows, y, n)
  local sum = 0
  for i = 1, n do sum = sum + rows[y][i] * rows[y][i] end
  return sum
end
print(rowSum({ { 1, 2 }, { 3, 4 } }, 2, 2))
return rowSum
