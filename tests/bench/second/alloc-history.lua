-- A persistent balanced tree with an undo history: each change copies a path and shares the rest.
local scale = tonumber(arg and arg[1]) or 1
local random = require "lib.random"

local Tree = {}

local function height(tree) return tree and tree.height or 0 end

local function node(left, key, value, right)
  return { left = left, key = key, value = value, right = right, height = math.max(height(left), height(right)) + 1 }
end

local function balance(left, key, value, right)
  if height(left) > height(right) + 1 then
    if height(left.left) >= height(left.right) then
      return node(left.left, left.key, left.value, node(left.right, key, value, right))
    end
    local pivot = left.right
    return node(node(left.left, left.key, left.value, pivot.left), pivot.key, pivot.value, node(pivot.right, key, value, right))
  elseif height(right) > height(left) + 1 then
    if height(right.right) >= height(right.left) then
      return node(node(left, key, value, right.left), right.key, right.value, right.right)
    end
    local pivot = right.left
    return node(node(left, key, value, pivot.left), pivot.key, pivot.value, node(pivot.right, right.key, right.value, right.right))
  end
  return node(left, key, value, right)
end

function Tree.put(tree, key, value)
  if not tree then return node(nil, key, value, nil) end
  if key < tree.key then return balance(Tree.put(tree.left, key, value), tree.key, tree.value, tree.right) end
  if key > tree.key then return balance(tree.left, tree.key, tree.value, Tree.put(tree.right, key, value)) end
  return node(tree.left, key, value, tree.right)
end

function Tree.get(tree, key)
  while tree and tree.key ~= key do tree = key < tree.key and tree.left or key > tree.key and tree.right end
  return tree and tree.value
end

function Tree.size(tree) return tree and Tree.size(tree.left) + 1 + Tree.size(tree.right) or 0 end

local history, current, found = {}, nil, 0
for step = 1, math.ceil(50000 * scale) do
  history[step % 2000 + 1] = current
  current = Tree.put(current, random.int(1, 60000), step)
  if step % 500 == 0 then current = history[(step - 20) % 2000 + 1] end
  found = (found + (Tree.get(current, random.int(1, 60000)) or 0)) % 1000003
end
print(string.format("size %d height %d found %d", Tree.size(current), height(current), found))
