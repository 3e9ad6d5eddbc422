-- A* over a map with walls: classes from other modules, and a search node for each step considered.
local scale = tonumber(arg and arg[1]) or 1
local Heap, Object, random = require "lib.heap", require "lib.object", require "lib.random"

local Step = Object:extend()

function Step:init(cell, parent, goal)
  self.cell, self.parent = cell, parent
  self.cost = parent and parent.cost + cell.effort or 0
  self.estimate = self.cost + math.abs(cell.x - goal.x) + math.abs(cell.y - goal.y)
end

function Step:path()
  local cells, step = {}, self
  while step do
    table.insert(cells, 1, { step.cell.x, step.cell.y })
    step = step.parent
  end
  return cells
end

local Map = Object:extend()

function Map:init(size)
  self.rows = {}
  for y = 1, size do
    self.rows[y] = {}
    for x = 1, size do self.rows[y][x] = { x = x, y = y, effort = random.int(1, 3), wall = random.int(1, 6) == 1 } end
  end
end

function Map:at(x, y) return self.rows[y] and self.rows[y][x] end

function Map:neighbours(cell)
  local found = {}
  for _, offset in ipairs { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } } do
    local other = self:at(cell.x + offset[1], cell.y + offset[2])
    if other and not other.wall then found[#found + 1] = other end
  end
  return found
end

function Map:search(start, goal)
  local open, closed = Heap(function(a, b) return a.estimate < b.estimate end), {}
  open:push(Step(start, nil, goal))
  while not open:empty() do
    local step = open:pop()
    if step.cell == goal then return step:path(), step.cost end
    if not closed[step.cell] then
      closed[step.cell] = true
      for _, cell in ipairs(self:neighbours(step.cell)) do
        if not closed[cell] then open:push(Step(cell, step, goal)) end
      end
    end
  end
  return nil, "no path"
end

local SIZE = 80
local map = Map(SIZE)
local function anywhere() return map:at(random.int(1, SIZE), random.int(1, SIZE)) end

local steps, costs, blocked = 0, 0, 0
for _ = 1, math.ceil(140 * scale) do
  local path, cost = map:search(anywhere(), anywhere())
  if path then steps, costs = steps + #path, costs + cost else blocked = blocked + 1 end
end
print(string.format("steps %d cost %d blocked %d", steps, costs, blocked))
