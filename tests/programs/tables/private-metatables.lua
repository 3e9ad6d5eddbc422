-- Objects that each have a metatable of their own share what is cached about their class.
local function class(name)
  return { name = function() return name end, tag = name }
end

local function describe(object) return object:name() .. object.tag end

local function describe_often(object)
  local first = describe(object)
  for _ = 1, 1500 do assert(describe(object) == first) end
  return first
end

local A, B = class("a"), class("b")
local one, other = setmetatable({}, { __index = A }), setmetatable({}, { __index = A })
print(describe(one), describe(other))
getmetatable(one).__index = B
print(describe(one), describe(other))
print(describe_often(other), describe_often(other))
getmetatable(other).__index = setmetatable({ tag = "!" }, { __index = B })
print(describe_often(other))
getmetatable(getmetatable(other).__index).__index = A
print(describe(other))
other.name = function() return "own" end
print(describe(other))
other.name = nil
print(describe(other))

-- A new class may take the memory of one that has died.
for i = 1, 3 do print(describe(setmetatable({}, { __index = class("class" .. i) }))) end

local function shout(text) return text:upper() end
print(shout("before"), shout("again"))
getmetatable("").__index = { upper = function() return "replaced" end }
print(shout("after"))
