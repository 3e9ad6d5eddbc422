-- A recursion with one level inlined raises from the right level, and a long chain of tests finds each callee.
local function descend(n, level)
  if n == 0 then error("bottom", level) end
  return 1 + descend(n - 1, level)
end
for depth = 0, 3 do
  for level = 1, 3 do print(depth, level, select(2, pcall(descend, depth, level))) end
end

local function length(node)
  if not node then return 0 end
  node = node.next
  return 1 + length(node)
end
local list
for _ = 1, 100000 do list = { next = list } end
print(length(list))
local ring = {}
ring.next = ring
print((pcall(length, ring)))

local handlers = {
  function(n) return n + 1 end, function(n) return n * 2, "more" end, function() end,
  function(n) return -n end, function(n) return n .. "" end,
}
for round = 1, 2 do
  for i = 1, 5 do io.write(tostring((handlers[i](i))), " ") end
  handlers[round] = select(round, tostring, math.abs)
end
print()
