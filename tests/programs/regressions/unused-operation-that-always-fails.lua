-- An operation that is proven to fail still has to run when nothing uses its result.
local function add(a) a = a + 1 return 1 end
local function compare(a, b) if a < b then end end
print(pcall(function() return add(nil) + 1 end))
print(pcall(function() compare(nil, nil) end))
print(pcall(function() if missing < absent then end end))
print(pcall(function()
  for _, v in ipairs { 1 } do v = v + missing end
end))
