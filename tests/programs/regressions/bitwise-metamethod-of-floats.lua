-- A float with no integer value sends a bitwise operator to the metatable of numbers.
debug.setmetatable(0, { __band = function() return "band" end, __bnot = function() return {} end })
local function low_bit(x) return x & 1 end
print(low_bit(1.5))
for i = 1, 2 do print(type(~(i + 0.5))) end
