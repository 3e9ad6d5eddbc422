-- The longest frame of a game-like loop over a million live objects, with some cyclic garbage.
-- It prints times, so it has no expected output. Run it under each implementation in turn.
local ENTITIES, FRAMES, SPAWNS, MOVES = 500000, tonumber(arg and arg[1]) or 6000, 200, 1000

local seed = 42
local function random(n)
  seed = seed * 16807 % 2147483647
  return seed % n + 1
end

-- Two objects. One entity in four is a cycle.
local function spawn(id)
  local entity = { id = id, body = { x = id % 640, y = id % 480, owner = false } }
  if id % 4 == 0 then entity.body.owner = entity end
  return entity
end

local function advance(world, frame)
  for _ = 1, SPAWNS do world[random(ENTITIES)] = spawn(random(ENTITIES)) end
  local first = frame * MOVES % ENTITIES
  for i = first + 1, first + MOVES do
    local body = world[i].body
    local contact = { body = body, depth = i % 3 }
    if i % 4 == 0 then contact.undo = function() contact.depth = 0 end end
    body.x = body.x + contact.depth
  end
end

local world, times = {}, {}
for id = 1, ENTITIES do world[id] = spawn(id) end
for frame = 1, FRAMES do times[frame] = 0.0 end

local peak = 0
for frame = 1, FRAMES do
  local start = os.clock()
  advance(world, frame)
  times[frame] = (os.clock() - start) * 1000
  peak = math.max(peak, collectgarbage("count"))
end

table.sort(times)
print(string.format("frames in ms: median %.2f, 99.9%% %.2f, longest %.2f; largest heap %.0f MiB",
  times[math.ceil(FRAMES / 2)], times[math.ceil(FRAMES * 0.999)], times[FRAMES], peak / 1024))
