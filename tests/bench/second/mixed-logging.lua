-- A structured logger: varargs, type tests, deep copies, and a serialiser that sorts its keys.
local scale = tonumber(arg and arg[1]) or 1
local Object, random = require "lib.object", require "lib.random"

local function copy(value)
  if type(value) ~= "table" then return value end
  local result = {}
  for key, item in pairs(value) do result[key] = copy(item) end
  return setmetatable(result, getmetatable(value))
end

local function serialise(value)
  local kind = type(value)
  if kind == "string" then return string.format("%q", value) end
  if kind ~= "table" or getmetatable(value) then return tostring(value) end
  local parts, names = {}, {}
  for i, item in ipairs(value) do parts[i] = serialise(item) end
  for key in pairs(value) do
    if type(key) == "string" then names[#names + 1] = key end
  end
  table.sort(names)
  for _, name in ipairs(names) do parts[#parts + 1] = name .. "=" .. serialise(value[name]) end
  return "{" .. table.concat(parts, ", ") .. "}"
end

local Money = Object:extend()
function Money:init(cents) self.cents = cents end
function Money:__tostring() return ("$%d.%02d"):format(math.floor(self.cents / 100), self.cents % 100) end

local Logger = Object:extend()

function Logger:init(sink, level, context)
  self.sink, self.level, self.context = sink, level, context or {}
end

function Logger:with(...)
  local context = copy(self.context)
  for i = 1, select("#", ...), 2 do
    local key, value = select(i, ...)
    context[key] = value
  end
  return Logger(self.sink, self.level, context)
end

for level, name in ipairs { "trace", "debug", "info", "warn" } do
  Logger[name] = function(self, message, ...)
    if level < self.level then return end
    local line = "[" .. name:upper() .. "] " .. message
    for i = 1, select("#", ...) do line = line .. " " .. serialise((select(i, ...))) end
    self.sink(line, " ", serialise(self.context), "\n")
  end
end

local bytes, last = 0, nil
local root = Logger(function(...)
  last = table.concat { ... }
  bytes = bytes + #last
end, 3, { service = "shop", build = { 1, 4, stable = true } })

for request = 1, math.ceil(65000 * scale) do
  local log = root:with("request", request, "user", "u" .. random.int(1, 500))
  for item = 1, 8 do log:trace("looking up", item, nil, request) end
  log:debug("cart", { size = 8 })
  log:info("charged", Money(random.int(100, 99999)), nil, request % 2 == 0)
  if request % 5 == 0 then log:with("retry", true):warn("slow", { waits = { 10, 20, 40 }, host = "db" }) end
end
io.write(bytes, " bytes, ending ", last)
