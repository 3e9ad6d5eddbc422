-- Runs the workload that the argument names. If an allocation fails, it must be a catchable
-- error, after which the same workload gives its result.
local long = ("x"):rep(50)
local workloads = {}

function workloads.tables()
  local list, names, mixed, queue = {}, {}, { x = 1, 10, 20 }, {}
  for i = 1, 20 do
    list[i], names["key" .. i], mixed[22 - i] = { i }, i, true
  end
  for i = 1, 70 do queue[i], queue[i - 3] = i, nil end
  mixed.y, mixed.z, mixed[long .. 1], mixed[list] = 2, 3, 4, 5
  table.insert(list, 1, table.pack(table.unpack(list)))
  table.sort(list, function(a, b) return #a > #b end)
  return #list == 21 and #mixed == 21 and names.key20 == 20 and queue[70] == 70
end

function workloads.strings()
  local text = long
  for i = 1, 8 do text = text .. i .. long end
  local words = {}
  for word in ("one two three"):gmatch("%a+") do words[#words + 1] = word:upper() end
  local replaced = text:gsub("%d", function(digit) return ("<%5s>"):format(digit) end)
  local packed = string.pack("s4", replaced:rep(3, ","))
  return #string.unpack("s4", packed) == 1520 and table.concat(words, long, 2) == "TWO" .. long .. "THREE"
end

function workloads.calls()
  local function counter(count)
    return function(...)
      count = count + select("#", ...)
      return count, ...
    end
  end
  local function descend(depth, ...)
    if depth == 0 then return counter(0)(...) end
    return descend(depth - 1, {}, ...)
  end
  local closed
  do
    local _ <close> = setmetatable({}, { __close = function() closed = { long .. long } end })
  end
  local _, failure = pcall(function() error({ counter(1) }) end)
  if type(failure) == "string" then error(failure, 0) end
  return descend(40) == 40 and #closed[1] == 100
end

function workloads.coroutines()
  local function generate(count)
    return coroutine.wrap(function()
      for i = 1, count do coroutine.yield({ i }, long .. i) end
    end)
  end
  local total = 0
  for outer in generate(3) do
    for inner in generate(outer[1]) do total = total + inner[1] end
  end
  generate(2)()
  return total == 10
end

function workloads.collector()
  local weak, kept = setmetatable({}, { __mode = "k" }), {}
  for i = 1, 10 do
    local node = setmetatable({ name = long .. i }, { __gc = function(dead) kept.last = { dead.name } end })
    node.self, weak[node], weak[kept] = node, { node }, i
  end
  collectgarbage()
  return weak[kept] == 10
end

local workload = workloads[arg[1]]
local succeeded, result = pcall(workload)
if not succeeded then
  assert(result:find("not enough memory$"), result)
  print("caught")
  result = workload()
end
assert(result == true, "wrong result")
