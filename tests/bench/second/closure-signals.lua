-- A spreadsheet of reactive cells: closures that track what they read, and recompute on demand.
local scale = tonumber(arg and arg[1]) or 1
local random = require "lib.random"

local reader, recomputed = nil, 0

local function source()
  local listeners = {}
  local function track()
    if reader then listeners[#listeners + 1] = reader end
  end
  local function notify()
    local waiting = listeners
    listeners = {}
    for i = 1, #waiting do waiting[i]() end
  end
  return track, notify
end

local function signal(value)
  local track, notify = source()
  return function()
    track()
    return value
  end, function(new)
    if new ~= value then
      value = new
      notify()
    end
  end
end

local function computed(formula)
  local track, notify = source()
  local value, version, stale = nil, 0, true
  return function()
    track()
    if stale then
      local outer, mine = reader, version
      reader = function()
        if mine == version then
          stale, version = true, version + 1
          notify()
        end
      end
      value, stale = formula(), false
      reader, recomputed = outer, recomputed + 1
    end
    return value
  end
end

local function sum(...)
  local cells = { ... }
  return computed(function()
    local total = 0
    for _, cell in ipairs(cells) do total = total + cell() end
    return total % 10007
  end)
end

local checksum = 0
for _ = 1, math.ceil(90 * scale) do
  local row, setters = {}, {}
  for column = 1, 24 do row[column], setters[column] = signal(column) end
  for _ = 1, 8 do
    local above = row
    row = {}
    for column = 1, 24 do
      local left, right = above[column], above[column % 24 + 1]
      row[column] = column % 3 == 0 and computed(function() return math.max(left(), right()) end) or sum(left, right)
    end
  end
  local total = sum((table.unpack or unpack)(row))
  for _ = 1, 200 do
    random.choice(setters)(random.int(1, 1000))
    checksum = (checksum * 7 + total()) % 1000003
  end
end
print(string.format("recomputed %d checksum %d", recomputed, checksum))
