-- The general copy of a pairs loop takes a step, and comes back to the fast copy at an inner loop.
local set, rows = { a = 1, b = 2, c = 3, d = 4 }, {}
for _, start in ipairs { 1e100, 1.5 } do
  local visits, scale = 0, math.floor(start)
  for _, v in pairs(set) do
    rows.last = scale + v
    scale = 1
    for j = 1, 2 do rows[j] = j end
    visits = visits + 1
  end
  print(visits)
end
