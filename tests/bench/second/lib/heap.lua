-- A priority queue, ordered by a function.
local Heap = require("lib.object"):extend()

function Heap:init(before)
  self.before = before
  self.items = {}
end

function Heap:empty() return #self.items == 0 end

function Heap:push(item)
  local items = self.items
  table.insert(items, item)
  local child = #items
  while child > 1 do
    local parent = math.floor(child / 2)
    if not self.before(items[child], items[parent]) then break end
    items[child], items[parent] = items[parent], items[child]
    child = parent
  end
end

function Heap:pop()
  local items = self.items
  local first = items[1]
  items[1] = items[#items]
  table.remove(items)
  local parent = 1
  while true do
    local child = parent * 2
    if items[child + 1] and self.before(items[child + 1], items[child]) then child = child + 1 end
    if not items[child] or not self.before(items[child], items[parent]) then return first end
    items[child], items[parent] = items[parent], items[child]
    parent = child
  end
end

return Heap
