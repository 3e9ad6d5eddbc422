-- A seeded generator that gives the same numbers on every Lua.
local Rng = {}
Rng.__index = Rng

function Rng.new(seed)
  return setmetatable({ state = seed }, Rng)
end

function Rng:float()
  self.state = self.state * 48271 % 2147483647
  return self.state / 2147483647
end

function Rng:int(low, high)
  if not high then low, high = 1, low end
  return low + math.floor(self:float() * (high - low + 1))
end

function Rng:pick(list)
  return list[self:int(#list)]
end

function Rng:shuffle(list)
  for i = #list, 2, -1 do
    local j = self:int(i)
    list[i], list[j] = list[j], list[i]
  end
  return list
end

return Rng
