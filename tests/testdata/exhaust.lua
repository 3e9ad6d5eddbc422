-- Runs under a cap on address space. Each way of filling memory must be a catchable error, again and
-- again, and garbage alone must never fill it.
local fillers = {
  tables = function(list, i) return { list, i } end,
  cycles = function(list)
    local node = { false }
    node[1] = node
    return { list, node }
  end,
  strings = function(list, i) return { list, "name " .. i } end,
  long_strings = function(list, i) return { list, ("x"):rep(2000) .. i } end,
  closures = function(list) return function() return list end end,
  items = function(list, i)
    list = list or {}
    list[i] = i
    return list
  end,
}

local count
local function fill(filler, most)
  local list
  for i = 1, most do list, count = filler(list, i), i end
  return list
end

for _, name in ipairs({ "tables", "cycles", "strings", "cycles", "long_strings", "closures", "items", "tables" }) do
  local succeeded, message = pcall(fill, fillers[name], math.maxinteger)
  assert(not succeeded and message == "not enough memory", message)
  assert(count > 10000, name)
end

local kept = fill(fillers.tables, count * 2 // 3)
for _ = 1, count // 50 do fill(fillers.cycles, 50) end
print(kept ~= nil)
