-- skip in: vm luajit (they cannot load the module)
local add, total = require("calls").add, 0
for i = 1, 40000000 do total = add(total, i) end
print(total)
