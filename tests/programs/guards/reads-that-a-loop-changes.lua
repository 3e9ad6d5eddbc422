-- Reads that look the same in every round, but are not.
local function sum(grid, other, n)
  local total = 0
  for i = 1, n do
    total = total + grid.rows[1][1] + grid.bias
    other.bias = other.bias + 1
    other.rows[1][1] = i
  end
  return total
end
local a, b = { rows = { { 1 } }, bias = 0 }, { rows = { { 1 } }, bias = 0 }
print(sum(a, b, 4), sum(a, a, 4))

local function overwrite(rows, target)
  local total = 0
  for i = 1, 4 do
    total = total + #rows[1]
    target[1] = i / 2
  end
  return total
end
local rows = { { 1, 2 } }
print(pcall(overwrite, rows, {}))
local heir = setmetatable({}, { __index = rows })
print(pcall(overwrite, heir, heir))
print(pcall(overwrite, rows, rows))

local function previous(list, holder)
  local last, trail = 0, {}
  for i = 1, #list do
    trail[i] = last
    last = holder.value
    holder[list[i]] = i
  end
  return table.concat(trail, " ")
end
print(previous({ "value", "other", "value", "value" }, { value = 9 }))

local state = { finished = false }
setmetatable({}, { __gc = function() state.finished = true end })
repeat local _ = {} until state.finished
print(state.finished)
