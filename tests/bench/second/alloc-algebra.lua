-- Symbolic differentiation: expression trees as tagged lists, rewritten through tables of rules.
local scale = tonumber(arg and arg[1]) or 1
local random = require "lib.random"

local function number(value) return { tag = "number", value } end
local function add(a, b) return { tag = "add", a, b } end
local function multiply(a, b) return { tag = "multiply", a, b } end
local function power(base, exponent) return { tag = "power", base, number(exponent) } end
local function is(tree, value) return tree.tag == "number" and tree[1] == value end

local function visitor(rules)
  return function(tree, ...) return rules[tree.tag](tree, ...) end
end

local derive, simplify, evaluate

derive = visitor {
  number = function() return number(0) end,
  variable = function(tree, name) return number(tree[1] == name and 1 or 0) end,
  add = function(tree, name) return add(derive(tree[1], name), derive(tree[2], name)) end,
  multiply = function(tree, name)
    return add(multiply(derive(tree[1], name), tree[2]), multiply(tree[1], derive(tree[2], name)))
  end,
  power = function(tree, name)
    return multiply(multiply(tree[2], power(tree[1], tree[2][1] - 1)), derive(tree[1], name))
  end,
}

function simplify(tree)
  if tree.tag == "number" or tree.tag == "variable" then return tree end
  local a, b = simplify(tree[1]), simplify(tree[2])
  if tree.tag == "add" then
    if is(a, 0) then return b elseif is(b, 0) then return a end
  elseif tree.tag == "multiply" then
    if is(a, 0) or is(b, 0) then return number(0) elseif is(a, 1) then return b elseif is(b, 1) then return a end
  elseif is(b, 1) then
    return a
  end
  return { tag = tree.tag, a, b }
end

local MODULUS = 10007
evaluate = visitor {
  number = function(tree) return tree[1] end,
  variable = function(tree, values) return values[tree[1]] end,
  add = function(tree, values) return (evaluate(tree[1], values) + evaluate(tree[2], values)) % MODULUS end,
  multiply = function(tree, values) return evaluate(tree[1], values) * evaluate(tree[2], values) % MODULUS end,
  power = function(tree, values)
    local base, result = evaluate(tree[1], values), 1
    for _ = 1, tree[2][1] do result = result * base % MODULUS end
    return result
  end,
}

local function invent(depth)
  if depth == 0 then
    return random.int(1, 3) == 1 and number(random.int(1, 9)) or { tag = "variable", random.choice { "x", "y" } }
  end
  local kind = random.int(1, 5)
  if kind == 1 then return power(invent(depth - 1), random.int(2, 4)) end
  return (kind <= 3 and add or multiply)(invent(depth - 1), invent(depth - 1))
end

local checksum = 0
for round = 1, math.ceil(700 * scale) do
  local tree = invent(6)
  for _, name in ipairs { "x", "y", "x" } do tree = simplify(derive(tree, name)) end
  checksum = (checksum * 31 + evaluate(tree, { x = round, y = 3 })) % 1000003
end
print(string.format("checksum %d", checksum))
