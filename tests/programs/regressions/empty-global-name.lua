-- A global whose name is empty is one variable, not every instruction of the main chunk.
_ENV[""] = 1
local function show() print(LATE) end
show()
LATE = 5
show()
print(_ENV[""])
