local before, after, inner, looped, counted, jumped, late
before = 1
for _ = 1, 2 do counted = 1 end
local function all()
  inner = 1
  return before, after, counted, function() return all end
end
after = 1
while all() do
  local fresh
  looped, fresh = 1, 2
  print(function() return looped, fresh end)
end
::again::
jumped = 1
print(function() return jumped end)
late = function() return late end
goto again
