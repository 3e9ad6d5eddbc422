-- skip in: vm luajit (they cannot load the module)
local calls, sample, large = require "calls", { weight = 1.5 }, 0
for _ = 1, 1000000 do
  local counter = calls.counter()
  for _ = 1, 10 do
    local _, is_large = counter:feed(sample)
    if is_large then large = large + 1 end
  end
end
print(large)
