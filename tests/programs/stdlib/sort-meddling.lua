-- An order function may change the list under the sort, and may answer with any values.
local function boxes(count)
  local list = {}
  for i = 1, count do list[i] = { i * 7 % 11 } end
  return list
end
local function keys(list, count)
  local shown = {}
  for i = 1, count do shown[i] = list[i] and list[i][1] or "-" end
  return table.concat(shown, " ")
end

local list = boxes(10)
table.sort(list, function(a, b) return a[1] < b[1] and {}, {} end)
print(keys(list, 10))

for name, meddle in ipairs {
  function(turn) list[turn % 10 + 1] = { turn % 5 } end,
  function(turn) if turn == 6 then for i = 10, 1, -1 do list[i] = nil end end end,
  function(turn) for i = 11, 10 * turn do list[i] = { 0 } end end,
} do
  local turn = 0
  list = boxes(10)
  local ok = pcall(table.sort, list, function(a, b)
    turn = turn + 1
    meddle(turn)
    return (a and a[1] or 0) < (b and b[1] or 0)
  end)
  print(name, ok, turn, keys(list, 10))
end
