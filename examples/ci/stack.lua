-- The module under test.
local Stack = {}
Stack.__index = Stack

function Stack.new() return setmetatable({}, Stack) end

function Stack:push(value) self[#self + 1] = value end

function Stack:pop()
  if #self == 0 then error("the stack is empty", 2) end
  return table.remove(self)
end

return Stack
