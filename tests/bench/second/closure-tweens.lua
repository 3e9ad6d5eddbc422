-- Animates a screen of widgets with tweens, easing functions and sequences that call back when they end.
local Rng = require "lib.rng"

local FRAMES = 1600 * (tonumber(arg[1]) or 1)
local rng = Rng.new(60)

local curves = {
  function(t) return t end,
  function(t) return t * t end,
  function(t) return t * t * t end,
  function(t) return t * t * (2.70158 * t - 1.70158) end,
  function(t) return 1 - math.sqrt(1 - t * t) end,
}

local function reversed(curve)
  return function(t) return 1 - curve(1 - t) end
end

local function mirrored(curve)
  local back = reversed(curve)
  return function(t)
    if t < 0.5 then return curve(2 * t) / 2 end
    return 0.5 + back(2 * t - 1) / 2
  end
end

local easings = {}
for _, curve in ipairs(curves) do
  easings[#easings + 1] = curve
  easings[#easings + 1] = reversed(curve)
  easings[#easings + 1] = mirrored(curve)
end

-- An action takes the time that has passed, and returns true once it is done.
local function tween(object, field, target, duration, ease)
  local elapsed, start = 0, nil
  return function(dt)
    start = start or object[field]
    elapsed = math.min(elapsed + dt, duration)
    object[field] = start + (target - start) * ease(elapsed / duration)
    return elapsed == duration
  end
end

local function wait(duration)
  return function(dt)
    duration = duration - dt
    return duration <= 0
  end
end

local function call(callback, argument)
  return function()
    callback(argument)
    return true
  end
end

local function sequence(...)
  local steps, current = { ... }, 1
  return function(dt)
    if steps[current](dt) then current = current + 1 end
    return current > #steps
  end
end

local function together(...)
  local running = { ... }
  return function(dt)
    for i = #running, 1, -1 do
      if running[i](dt) then table.remove(running, i) end
    end
    return #running == 0
  end
end

local actions, finished = {}, 0

local function wander(widget)
  local ease, time = rng:pick(easings), rng:int(60, 400)
  actions[#actions + 1] = sequence(
    wait(rng:int(50)),
    together(
      tween(widget, "x", rng:int(800), time, ease),
      tween(widget, "y", rng:int(600), time, ease),
      sequence(tween(widget, "alpha", 0.25, time / 2, easings[1]), tween(widget, "alpha", 1, time / 2, ease))),
    call(function() finished = finished + 1 end),
    call(wander, widget))
end

local widgets = {}
for i = 1, 400 do
  widgets[i] = { x = 0, y = 0, alpha = 1 }
  wander(widgets[i])
end

for frame = 1, FRAMES do
  for i = #actions, 1, -1 do
    if actions[i](16) then
      actions[i] = actions[#actions]
      actions[#actions] = nil
    end
  end
  if frame % 400 == 0 then
    local x, y, alpha = 0, 0, 0
    for _, widget in ipairs(widgets) do x, y, alpha = x + widget.x, y + widget.y, alpha + widget.alpha end
    print(string.format("frame %d: %d moves, sums %.3f %.3f %.3f", frame, finished, x, y, alpha))
  end
end
