-- A constructor of many constants gives a new table each time, at every depth.
local function make()
  return {
    name = "a", [100] = "far", [2.5] = true, absent = nil,
    { 1, 2, 3, 4, 5, 6, 7, 8, 9 }, { x = 1, y = { "deep" } }, 3, 4, 5, 6, 7, 8, 9, 10,
  }
end

for round = 1, 4 do
  local t = make()
  local keys = 0
  for _ in pairs(t) do keys = keys + 1 end
  print(round, keys, #t, #t[1], t.name, t[100], t[2.5], t[2].x, t[2].y[1], t.added, t[50])
  t.name, t.added, t[100], t[2].x, t[2].y[1] = "b", true, nil, nil, "changed"
  for i = 11, 120 do t[i], t[1][i - 1] = i, i end
  print(#t, #t[1], t[100])
end
