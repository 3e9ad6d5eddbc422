-- The bounds of both lists are tested before the loop, and the sum becomes a float.
-- dot has (?s)rt_is_in_list.*rt_is_in_list.*rt_item_at.*rt_item_at
-- dot has rt_float_add
function dot(a, b)
  local sum = 0
  for i = 1, #a do sum = sum + a[i] * b[i + 1] end
  return sum
end
for _ = 1, 2 do print(dot({ 1.5, 2.5 }, { 3.5, 4.5, 5.5 })) end
return dot
