-- isFull has staticget
-- isFull lacks capture
local limit, seen = 10, {}
function isFull() return #seen >= limit end
print(isFull())
return isFull
