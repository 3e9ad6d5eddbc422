-- Two states that tail-call each other through a table are one loop.
-- states.even lacks call
local states = {}
function states.even(n) if n == 0 then return true end return states.odd(n - 1) end
function states.odd(n) if n == 0 then return false end return states.even(n - 1) end
for i = 1, 10 do print(states.even(i)) end
