-- Each case, named by the first argument, does as much as PUC Lua can.
local cases = {}

function cases.coroutines()
  local all, sum = {}, 0
  for i = 1, 100000 do
    all[i] = coroutine.wrap(function() return coroutine.yield() + i end)
    all[i]()
  end
  for _, resume in ipairs(all) do sum = sum + resume(0) end
  return sum
end

local function depth(n)
  if n == 0 then return 0 end
  return 1 + depth(n - 1)
end

function cases.recursion() return depth(490000), coroutine.wrap(depth)(490000) end

function cases.list()
  local list, length = nil, 0
  for _ = 1, 10000000 do list = { list } end
  while list do list, length = list[1], length + 1 end
  for _ = 1, 10000000 do list = { list } end
  list = nil
  collectgarbage()
  return length, collectgarbage("count") < 10000
end

function cases.values() return select("#", table.unpack({}, 1, 900000)) end

function cases.cycles()
  local most = 0
  for i = 1, 3000000 do
    local node = {}
    node.visit = function() return node end
    cases.latest = node
    if i % 100000 == 0 then most = math.max(most, collectgarbage("count")) end
  end
  return most < 64 * 1024
end

print(cases[...]())
