-- A root class. Calling a class makes an instance; `extend` copies metamethods to a subclass.
local Object = {}
Object.__index = Object

function Object:init() end

function Object:extend()
  local class = {}
  for key, value in pairs(self) do
    if key:find("__") == 1 then class[key] = value end
  end
  class.__index = class
  class.super = self
  return setmetatable(class, self)
end

function Object:__call(...)
  local instance = setmetatable({}, self)
  instance:init(...)
  return instance
end

return Object
