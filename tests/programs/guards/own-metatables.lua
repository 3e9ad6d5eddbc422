-- Objects with a metatable each, whose class or metatable changes, at a site that also meets other values.
local function put(target, key, value) coroutine.wrap(rawset)(target, key, value) end
local Base = { describe = function(self) return "base" .. self.n end }
local Derived = setmetatable({}, { __index = Base })
local function new(class, n) return setmetatable({ n = n }, { __index = class }) end
local shared = { __index = Derived }
local objects = { new(Base, 1), new(Derived, 2), new(Derived, 3), setmetatable({ n = 4 }, shared), setmetatable({ n = 5 }, shared) }
local changes = {
  function() put(Derived, "describe", function(self) return "derived" .. self.n end) end,
  function() put(getmetatable(objects[2]), "__index", Base) end,
  function() put(getmetatable(objects[3]), "__index", function() return rawlen end) end,
  function() put(objects[1], "describe", type) end,
  function() put(Derived, "describe", nil) end,
  function() put(string, "describe", string.upper); put(objects, 6, "text") end,
  function() put(getmetatable(objects[2]), "__index", 7) end,
}
for round = 0, #changes do
  if round > 0 then changes[round]() end
  print(pcall(function()
    local line = {}
    for i, object in ipairs(objects) do
      for _ = 1, 3000 do line[i] = object:describe() end
    end
    return table.concat(line, " ")
  end))
end
