local a, b = ...
if not (a > b) and a ~= b or false then a = a or 1 end
local choice = a < b and a or b
b = a == 1 or f()
if false then print(function() return "never lowered" end) end
return choice
