-- Coroutines as generators and as actors: a tree walk through filters, permutations, and a ring of mailboxes.
local scale = tonumber(arg and arg[1]) or 1
local random = require "lib.random"

local function insert(tree, key)
  if not tree then return { key = key } end
  local side = key < tree.key and "left" or "right"
  tree[side] = insert(tree[side], key)
  return tree
end

local function keys(root)
  local function walk(tree)
    if not tree then return end
    walk(tree.left)
    coroutine.yield(tree.key)
    walk(tree.right)
  end
  return coroutine.wrap(function() walk(root) end)
end

local function distinct(stream)
  return coroutine.wrap(function()
    local previous
    for value in stream do
      if value ~= previous then coroutine.yield(value, value - (previous or 0)) end
      previous = value
    end
  end)
end

local function permute(items, n)
  if n <= 1 then return coroutine.yield(items) end
  for i = 1, n do
    items[n], items[i] = items[i], items[n]
    permute(items, n - 1)
    items[n], items[i] = items[i], items[n]
  end
end

local function ring(size, hops)
  local actors, total = {}, 0
  for id = 1, size do
    actors[id] = coroutine.create(function(verb, amount, left)
      while left > 0 do
        total = total + (verb == "add" and amount or -1)
        verb, amount, left = coroutine.yield(id % size + 1, amount % 3 == 0 and "take" or "add", (amount + id) % 100, left - 1)
      end
    end)
  end
  local function deliver(ok, to, ...)
    assert(ok, to)
    if to then return deliver(coroutine.resume(actors[to], ...)) end
  end
  deliver(true, 1, "add", 1, hops)
  return total
end

local tree
for _ = 1, 5000 do tree = insert(tree, random.int(1, 8000)) end

local gaps, ordered, passed = 0, 0, 0
for round = 1, math.ceil(240 * scale) do
  for value, gap in distinct(keys(tree)) do gaps = (gaps + value * gap) % 1000003 end
  for items in coroutine.wrap(function() permute({ 1, 2, 3, 4, 5, 6, 7 }, 7) end) do
    if items[1] < items[2] and items[round % 5 + 3] > 3 then ordered = ordered + 1 end
  end
  passed = passed + ring(200, 5000)
end
print(string.format("gaps %d ordered %d passed %d", gaps, ordered, passed))
