-- skip in: vm luajit (they cannot load the module)
local add = require("calls").add
print(coroutine.wrap(function()
  local total = 0
  for i = 1, 40000000 do total = add(total, i) end
  return total
end)())
