local limit = 10
local function loop() return loop, limit, print end
