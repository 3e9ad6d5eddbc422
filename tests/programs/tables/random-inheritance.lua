-- Reads, calls and stores through the same few sites, while seeded random changes reshape the
-- objects and their classes. Each answer is compared with a walk that uses only raw access.
local seed = 11
local function random(n)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return seed // 256 % n + 1
end

local function expected(object, key)
  while object and rawget(object, key) == nil do
    local metatable = getmetatable(object)
    object = metatable and rawget(metatable, "__index")
  end
  return object and rawget(object, key)
end

local function receiver(object, key)
  local metatable = rawget(object, key) == nil and getmetatable(object)
  local target = metatable and rawget(metatable, "__newindex")
  return target and receiver(target, key) or object
end

local serial = 0
local function new_method()
  serial = serial + 1
  local id = serial
  return function() return id end
end

local function new_value()
  serial = serial + 1
  return ({ serial, serial + 0.5, false, { serial }, "text" .. serial, nil })[random(6)]
end

-- A table inherits only from those before it, so there is no loop.
local COUNT = 10
local tables = {}
local function earlier(index) return index > 1 and random(8) > 1 and tables[random(index - 1)] or nil end

local makers = {
  function() return {} end,
  function() return { a = 1, b = 2 } end,
  function() return { b = new_value(), run = new_method() } end,
  function() return { [0] = 0, a = new_value() } end,
  function() return { ["computed" .. serial] = true, b = 3 } end,
}

local function check_store(object, key, value, store)
  local target = receiver(object, key)
  store(object, value)
  assert(rawget(target, key) == value, key)
end

local changes = {
  function(_, index) tables[index] = setmetatable(makers[random(#makers)](), earlier(index)) end,
  function(object, index) setmetatable(object, random(3) > 1 and earlier(index) or { __index = earlier(index) }) end,
  function(object, index) rawset(object, "__index", random(3) > 1 and object or earlier(index)) end,
  function(object, index) rawset(object, "__newindex", random(3) == 1 and earlier(index) or nil) end,
  function(object) check_store(object, "a", new_value(), function(t, value) t.a = value end) end,
  function(object) check_store(object, "b", serial, function(t, value) t.b = value + 0 end) end,
  function(object) check_store(object, "b", nil, function(t) t.b = nil end) end,
  function(object) check_store(object, 0, serial, function(t, value) t[0] = value + 0 end) end,
  function(object) check_store(object, 0, new_value(), function(t, value) t[0] = value end) end,
  function(object) check_store(object, "run", random(3) > 1 and new_method() or nil, function(t, f) t.run = f end) end,
  function(object) rawset(object, ({ "a", "b", "c", "d" })[random(4)], new_value()) end,
  function(object)
    for i = 1, random(4) == 1 and random(40) or 0 do rawset(object, "filler" .. i, random(2) == 1 or nil) end
  end,
}

local calls = 0
local function check(object)
  assert(object.a == expected(object, "a") and object.b == expected(object, "b"))
  assert(object.c == expected(object, "c") and object[0] == expected(object, 0))
  local method = expected(object, "run")
  assert(object.run == method)
  if method then
    assert(object:run() == method())
    calls = calls + 1
  else
    assert(not pcall(function() return object:run() end))
  end
end

for index = 1, COUNT do tables[index] = {} end
local watched = COUNT
for _ = 1, tonumber(arg and arg[1]) or 4000 do
  local index = random(COUNT)
  changes[random(#changes)](tables[index], index)
  if random(20) == 1 then watched = random(COUNT) end
  check(tables[watched])
  if random(10) == 1 then check(tables[random(COUNT)]) end
end
print(calls)
