-- A ray tracer: vector operators from another module, and shapes of two classes.
local scale = tonumber(arg and arg[1]) or 1
local Object, vector = require "lib.object", require("lib.vector").new

local Sphere = Object:extend()

function Sphere:init(centre, radius, colour)
  self.centre, self.radius, self.colour = centre, radius, colour
end

function Sphere:distance(origin, direction)
  local offset = self.centre - origin
  local along = offset:dot(direction)
  local discriminant = self.radius ^ 2 - offset:dot(offset) + along * along
  if along > 0 and discriminant > 0 then return along - math.sqrt(discriminant) end
end

function Sphere:surface(point) return (point - self.centre):unit(), self.colour end

local Floor = Object:extend()

function Floor:distance(origin, direction)
  if direction.y < 0 then return -origin.y / direction.y end
end

function Floor:surface(point)
  local shade = (math.floor(point.x) + math.floor(point.z)) % 2 == 0 and 0.9 or 0.2
  return vector(0, 1, 0), vector(shade, shade, shade)
end

local shapes = { Floor() }
for i = 1, 6 do shapes[#shapes + 1] = Sphere(vector(i * 1.5 - 5.25, 0.7, 5 + i % 3), 0.7, vector(i / 6, 0.5, 1 - i / 6)) end
local sun = vector(-1, 2, -1):unit()

local function nearest(origin, direction)
  local best, hit = math.huge, nil
  for _, shape in ipairs(shapes) do
    local distance = shape:distance(origin, direction)
    if distance and distance > 1e-6 and distance < best then best, hit = distance, shape end
  end
  return hit, best
end

local function trace(origin, direction, bounces)
  local shape, distance = nearest(origin, direction)
  if not shape then return vector(0.4, 0.6, 1) * (1 - direction.y) end
  local point = origin + direction * distance
  local normal, colour = shape:surface(point)
  colour = colour * (nearest(point, sun) and 0.1 or math.max(0.1, normal:dot(sun)))
  if bounces == 0 then return colour end
  return colour + trace(point, direction - normal * (2 * direction:dot(normal)), bounces - 1) * 0.3
end

local size, brightness = math.ceil(270 * math.sqrt(scale)), 0
for row = 1, size do
  for column = 1, size do
    local colour = trace(vector(0.01, 1.5, 0), vector(column / size - 0.5, 0.4 - row / size, 0.6):unit(), 3)
    brightness = brightness + math.min(255, math.floor((colour.x + colour.y + colour.z) * 85))
  end
end
print(string.format("mean brightness %.2f", brightness / size ^ 2))
