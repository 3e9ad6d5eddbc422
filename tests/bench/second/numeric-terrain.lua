-- Makes terrain from layered noise and erodes it: small helper functions with several results, over a flat grid.
local scale = tonumber(arg and arg[1]) or 1
local random = require "lib.random"
local floor = math.floor

local SIZE = 128
local lattice = {}
for i = 0, 255 do lattice[i] = random.float() end

local function lerp(a, b, t) return a + (b - a) * t end
local function smooth(t) return t * t * (3 - 2 * t) end
local function clamp(x, low, high) return x < low and low or x > high and high or x end
local function corner(x, y) return lattice[(x * 57 + y * 131 + x * y) % 256] end

local function split(x)
  local whole = floor(x)
  return whole, x - whole
end

local function noise(x, y)
  local column, u = split(x)
  local row, v = split(y)
  u, v = smooth(u), smooth(v)
  return lerp(lerp(corner(column, row), corner(column + 1, row), u), lerp(corner(column, row + 1), corner(column + 1, row + 1), u), v)
end

local function generate(offset)
  local map = { size = SIZE, heights = {} }
  for y = 0, SIZE - 1 do
    for x = 0, SIZE - 1 do
      local height, amplitude, frequency = 0, 1, 1 / 32
      for _ = 1, 4 do
        height = height + amplitude * noise(x * frequency + offset, y * frequency)
        amplitude, frequency = amplitude / 2, frequency * 2
      end
      map.heights[y * SIZE + x + 1] = height
    end
  end
  return map
end

local function slope(map, x, y)
  local index = floor(y) * map.size + floor(x) + 1
  local heights = map.heights
  return index, heights[index + 1] - heights[index - 1], heights[index + map.size] - heights[index - map.size]
end

local function rain(map)
  local x, y, dx, dy, carried = random.int(1, SIZE - 2), random.int(1, SIZE - 2), 0, 0, 0
  for _ = 1, 30 do
    local index, gx, gy = slope(map, x, y)
    dx, dy = lerp(dx, -gx * 20, 0.3), lerp(dy, -gy * 20, 0.3)
    local taken = (math.sqrt(dx * dx + dy * dy) * 0.01 - carried) * 0.2
    map.heights[index], carried = map.heights[index] - taken, carried + taken
    x, y = clamp(x + dx, 1, SIZE - 2), clamp(y + dy, 1, SIZE - 2)
  end
end

local land = 0
for world = 1, math.ceil(13 * scale) do
  local map = generate(world * 10)
  for _ = 1, 4000 do rain(map) end
  for _, height in ipairs(map.heights) do
    if height > 0.9 then land = land + 1 end
  end
end
print("land " .. land)
