-- Cuts map polygons into a pyramid of tiles, clipping and simplifying them at each zoom level.
local Rng = require "lib.rng"

local MAPS = 3 * (tonumber(arg[1]) or 1)
local MAX_ZOOM = 6
local rng = Rng.new(90125)

local function make_lake(id)
  local cx, cy, radius = rng:float(), rng:float(), 0.01 + rng:float() * 0.05
  local ring, corners = {}, rng:int(12, 40)
  for i = 1, corners do
    local angle, r = 2 * math.pi * i / corners, radius * (0.6 + 0.4 * rng:float())
    ring[i] = { cx + r * math.cos(angle), cy + r * math.sin(angle) }
  end
  return { id = id, ring = ring, tags = { natural = "water", depth = rng:int(80) } }
end

local function crossing(a, b, axis, limit)
  local t = (limit - a[axis]) / (b[axis] - a[axis])
  return { a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t }
end

-- Keeps the part of a ring on one side of a line.
local function clip_ring(ring, axis, limit, side)
  local out = {}
  local previous = ring[#ring]
  for _, point in ipairs(ring) do
    local inside, was_inside = (point[axis] - limit) * side > 0, (previous[axis] - limit) * side > 0
    if inside ~= was_inside then table.insert(out, crossing(previous, point, axis, limit)) end
    if inside then table.insert(out, point) end
    previous = point
  end
  return out
end

local function clip(features, axis, limit, side)
  local out = {}
  for _, feature in ipairs(features) do
    local ring = clip_ring(feature.ring, axis, limit, side)
    if #ring >= 3 then
      table.insert(out, { id = feature.id, ring = ring, tags = feature.tags })
    end
  end
  return out
end

-- Moves a ring to the tile's own grid, and drops the points that fall together.
local function quantise(ring, zoom, x, y)
  local size, out = 2 ^ zoom, {}
  for _, point in ipairs(ring) do
    local pixel = { x = math.floor((point[1] * size - x) * 64 + 0.5), y = math.floor((point[2] * size - y) * 64 + 0.5) }
    local last = out[#out]
    if not last or last.x ~= pixel.x or last.y ~= pixel.y then out[#out + 1] = pixel end
  end
  return out
end

local function split(tiles, features, zoom, x, y)
  if #features == 0 then return end
  local tile = { zoom = zoom, shapes = {} }
  for _, feature in ipairs(features) do
    local outline = quantise(feature.ring, zoom, x, y)
    if #outline >= 3 then table.insert(tile.shapes, { outline = outline, depth = feature.tags.depth }) end
  end
  tiles[("%d/%d/%d"):format(zoom, x, y)] = tile
  if zoom == MAX_ZOOM then return end
  for dx = 0, 1 do
    local column = clip(features, 1, (x + 0.5) / 2 ^ zoom, 2 * dx - 1)
    for dy = 0, 1 do
      split(tiles, clip(column, 2, (y + 0.5) / 2 ^ zoom, 2 * dy - 1), zoom + 1, 2 * x + dx, 2 * y + dy)
    end
  end
end

local shapes, points = {}, {}
for _ = 1, MAPS do
  local lakes, tiles = {}, {}
  for id = 1, 700 do lakes[id] = make_lake(id) end
  split(tiles, lakes, 0, 0, 0)
  for _, tile in pairs(tiles) do
    shapes[tile.zoom] = (shapes[tile.zoom] or 0) + #tile.shapes
    for _, shape in ipairs(tile.shapes) do
      points[tile.zoom] = (points[tile.zoom] or 0) + #shape.outline
    end
  end
end
for zoom = 0, MAX_ZOOM do
  print(("zoom %d: %d shapes, %d points"):format(zoom, shapes[zoom], points[zoom]))
end
