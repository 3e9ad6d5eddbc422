-- Native coroutines share stacks once there are many: each must still see its own frames.
local function descend(id, depth)
  local mine = { id, depth }
  local got = depth == 0 and coroutine.yield(id) or descend(id, depth - 1)
  assert(mine[1] == id and mine[2] == depth)
  return got + 1
end

local all, sum = {}, 0
for id = 1, 900 do
  all[id] = coroutine.create(function()
    local guard <close> = setmetatable({}, { __close = function() sum = sum + id end })
    return descend(id, id % 100 == 0 and 3000 or id % 7)
  end)
  assert(select(2, coroutine.resume(all[id])) == id)
end
collectgarbage()

print(debug.traceback(all[2]))
print(debug.getinfo(all[3], 1, "l").currentline)
for id = 1, 900, 3 do sum = sum + select(2, coroutine.resume(all[id], id)) end
print(sum)
for id = 2, 900, 3 do assert(coroutine.close(all[id])) end
print(sum)

-- Every suspended coroutine is resumed from inside every other, so some pair shares a stack.
local workers = {}
for id = 1, 300 do
  workers[id] = coroutine.wrap(function(others)
    local own = { id }
    while true do
      local total = own[1]
      for other = 1, others and #workers or 0 do
        if other ~= id then total = total + workers[other]() end
      end
      others = coroutine.yield(total)
    end
  end)
end
for id = 1, 300, 23 do assert(workers[id](true) == 300 * 301 // 2) end
print("done")
