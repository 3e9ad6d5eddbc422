-- Once assigned, the main chunk's _ENV is one variable that all its functions share.
local function kind(x) return type(x) end
local t = { kind = kind }
function t.show() print(kind(1)) end
_ENV = { print = print, type = function() return "replaced" end }
t.show()
