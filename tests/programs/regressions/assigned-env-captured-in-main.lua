-- The main chunk's _ENV is a variable that its functions share.
local function kind(x) return type(x) end
local function show() print(kind(answer), answer) end
_ENV = setmetatable({ answer = 42 }, { __index = _ENV })
show()
print(answer)
