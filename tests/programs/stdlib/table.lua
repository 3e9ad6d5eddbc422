-- The table library on plain lists, on lists with holes and through metamethods.
local show = require "show"
local min, max = math.mininteger, math.maxinteger

local function after(operation, ...)
  local list = { "a", "b", "c", "d" }
  show(operation, list, ...)
  print(table.unpack(list, 0, 7))
end
for position = 0, 6 do
  after(table.insert, position, "x")
  after(table.remove, position)
end
after(table.insert, "x")
after(table.insert, nil)
after(table.insert)
after(table.insert, 1, 2, 3)
after(table.remove)
for _, case in ipairs { { 1, 3, 2 }, { 2, 4, 1 }, { 1, 4, 4 }, { 3, 6, 1 }, { 0, 2, 1 }, { 1, 2, 0 }, { 3, 2, 1 }, { min, max, 1 }, { 1, 2, max } } do
  after(table.move, table.unpack(case))
end
show(table.remove, {})
show(table.remove, { [0] = "zero" })
show(table.insert, "text", 1)
show(table.unpack, table.move({ 1, 2, 3 }, 1, 3, 2, { 0 }))
show(table.unpack, table.move({ [max] = 1 }, max, max, max - 1), max - 1, max)

show(table.concat, { "a", "", "b" }, ", ")
show(table.concat, { 1, 2.0, "c" }, 0, 2)
show(table.concat, { "a", "b" }, "-", 3)
show(table.concat, { "a", "b" }, "-", 1, 3)
show(table.concat, { "a", true })
show(table.concat, { [max] = "z" }, "-", max, max)
show(table.unpack, table.pack(nil, 2, nil, 4))
print(table.pack().n, table.pack(nil, nil).n)
show(table.unpack, { 1, 2 }, -1, 3)
show(table.unpack, {}, min, max)
show(table.unpack, {}, 1, 1e7)
show(table.unpack, nil)

-- A proxy shows the order of reads and writes.
local log, store = {}, { 3, 1, 2 }
local proxy = setmetatable({}, {
  __len = function() return #store end,
  __index = function(_, i) log[#log + 1] = "r" .. i return store[i] end,
  __newindex = function(_, i, value) log[#log + 1] = "w" .. i store[i] = value end,
})
for _, case in ipairs { { table.insert, 2, 9 }, { table.remove, 1 }, { table.move, 1, 2, 2 }, { table.concat }, { table.unpack } } do
  log = {}
  show(case[1], proxy, table.unpack(case, 2))
  print(table.concat(log, " "), table.unpack(store))
end
table.sort(proxy)
print(table.unpack(store))
show(table.insert, setmetatable({}, { __len = function() return "many" end }), 1)

local function sorted(list, order)
  table.sort(list, order)
  return table.unpack(list)
end
show(sorted, { 3, min, max, -1, 0 })
show(sorted, { 0.5, -math.huge, 0.0, -0.0, 0.0, -2.5 })
show(sorted, { 2, 1.0, 1, 2.0, 1.5 })
show(sorted, { "b", "", "a\0b", "a", "B" })
show(sorted, { 1, "2", 3 })
show(sorted, { 1, 2 }, "order")
show(sorted, { 1, 2, 3, 4, 5 }, function() return true end)
show(table.sort, setmetatable({}, { __len = function() return max end }))

-- Ties land where PUC Lua puts them, after the same number of comparisons.
local items, comparisons = {}, 0
for i = 1, 60 do items[i] = i end
table.sort(items, function(a, b)
  comparisons = comparisons + 1
  return a * 7 % 5 < b * 7 % 5
end)
print(comparisons, table.concat(items, " "))

-- An order function may empty or grow the list.
show(table.sort, items, function(a, b)
  for i = 60, 1, -1 do items[i] = nil end
  return (a or 0) < (b or 0)
end)
items = { 5, 3, 4, 1, 2 }
table.sort(items, function(a, b)
  for _ = 1, 50 do items[#items + 1] = 0 end
  return a < b
end)
print(table.unpack(items, 1, 6))
