-- Rewires a seeded random graph while collections are under way. After each full collection,
-- exactly the nodes that a copy of the graph in plain numbers can reach are alive.
local seed = 77
local function random(n)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return seed // 256 % n + 1
end

-- Each way of holding a reference gives a function that reads it back.
local holders = {
  function(target) return { target }, function(holder) return holder[1] end end,
  function(target) return { field = target }, function(holder) return holder.field end end,
  function(target) return { [target] = true }, next end,
  function(target) return setmetatable({}, { target }), function(holder) return getmetatable(holder)[1] end end,
  function(target) return function() return target end, function(holder) return holder() end end,
  function(target)
    local shared
    local function get() return shared end
    shared = target
    return get, function(holder) return holder() end
  end,
  function(target)
    local thread = coroutine.wrap(function(kept)
      while true do coroutine.yield(kept) end
    end)
    thread(target)
    return thread, function(holder) return holder() end
  end,
}

local ROOTS, EDGES = 12, 3
local roots, edges_of, last_id = {}, {}, 0
local alive = setmetatable({}, { __mode = "v" })
local attached = setmetatable({}, { __mode = "k" }) -- one more edge, as an ephemeron
local awaits_finalizer = {}

local Finalized = {
  __gc = function(node)
    assert(awaits_finalizer[node.id], "finalized twice")
    awaits_finalizer[node.id] = nil
  end,
}

local function new_node()
  last_id = last_id + 1
  local node = { id = last_id, holders = {}, readers = {} }
  alive[last_id], edges_of[last_id] = node, {}
  if random(8) == 1 then
    awaits_finalizer[last_id] = true
    setmetatable(node, Finalized)
  end
  return node
end

local function follow(node, edge)
  if edge > EDGES then return attached[node] end
  return node.holders[edge] and (node.readers[edge](node.holders[edge]))
end

local function pick()
  local node = roots[random(ROOTS)]
  for _ = 2, random(5) do
    local edge = random(EDGES + 1)
    local target = follow(node, edge)
    assert((target and target.id) == edges_of[node.id][edge], "an edge was lost")
    node = target or node
  end
  return node
end

local function link(node, edge, target)
  edges_of[node.id][edge] = target.id
  if edge > EDGES then
    attached[node] = target
  else
    node.holders[edge], node.readers[edge] = holders[random(#holders)](target)
  end
end

local function mutate()
  local choice = random(20)
  if choice <= 4 then
    roots[random(ROOTS)] = new_node()
  elseif choice == 5 then
    roots[random(ROOTS)] = pick()
  elseif choice == 6 then
    collectgarbage("step")
  else
    link(pick(), random(EDGES + 1), choice <= 9 and new_node() or pick())
  end
end

local function check()
  local is_reachable = {}
  local function reach(id)
    if is_reachable[id] then return end
    is_reachable[id] = true
    for _, target in pairs(edges_of[id]) do reach(target) end
  end
  for i = 1, ROOTS do reach(roots[i].id) end
  for id in pairs(edges_of) do
    assert((alive[id] ~= nil) == (is_reachable[id] == true), "wrong fate")
    assert(is_reachable[id] or not awaits_finalizer[id], "not finalized")
    if not is_reachable[id] then edges_of[id] = nil end
  end
  for node in pairs(attached) do assert(is_reachable[node.id], "an ephemeron was kept") end
end

local function run(steps)
  for _ = 1, steps do mutate() end
end

for i = 1, ROOTS do roots[i] = new_node() end
for _ = 1, tonumber(arg and arg[1]) or 8 do
  coroutine.wrap(run)(random(600))
  collectgarbage()
  collectgarbage()
  check()
end
print(last_id)
