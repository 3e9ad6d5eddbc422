-- A function that walks a lazy list frees the cells behind it, however it was called.
local cells = setmetatable({}, { __mode = "k" })
local function from(n)
  local cell = { head = n }
  function cell.rest()
    cell.tail = cell.tail or from(n + 1)
    return cell.tail
  end
  cells[cell] = true
  return cell
end
local function fewAreAlive()
  collectgarbage()
  collectgarbage()
  local count = 0
  for _ in pairs(cells) do count = count + 1 end
  return count < 100
end

function walk(list, steps)
  for _ = 1, steps or 1000 do list = list.rest() end
  return list.head, fewAreAlive()
end
function drop(list, steps)
  if steps == 0 then return list.head, fewAreAlive() end
  return drop(list.rest(), steps - 1)
end
function from1() return from(1) end

print(walk(from(1), 1000))
print(walk(from1()))
print(pcall(walk, from(1), 1000))
print(drop(from(1), 1000))

-- The caller's own references stay.
local kept = from(1)
print(walk(kept, 10), kept.head)
function both(first, second)
  first = nil
  collectgarbage()
  return first, second.head
end
do
  local cell = { head = 7 }
  print(both(cell, cell))
end
print(pcall(function() walk({ rest = error }, 1) end))
