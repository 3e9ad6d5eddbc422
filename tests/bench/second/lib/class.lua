-- Single inheritance: class(Parent) gives a class, and calling that gives an instance.
local function construct(cls, ...)
  local instance = setmetatable({}, cls)
  if instance.init then instance:init(...) end
  return instance
end

return function(parent)
  local cls = { super = parent }
  cls.__index = cls
  return setmetatable(cls, { __index = parent, __call = construct })
end
