-- Where tables go, and what inlining saves.
local function pair(x) return { x = x, y = x * 2 } end --> heap, escapes.*no allocation where its function is inlined at test.lua:8

return function(n, list)
  local sum = 0
  for i = 1, n do
    local point = { x = i, y = 2 } --> table point: no allocation; its fields are C variables
    sum = sum + point.x + pair(i).y
    local function add(v) sum = sum + v end --> closure add: no allocation; it is inlined
    add(i)
  end
  list[1] = pair(sum)
  local inner = {} --> \+1 it is stored in a table; \+2 that table is stored in a global variable
  local outer = { inner }
  Outer = outer
  local lent = setmetatable({}, nil) --> table lent: heap; .*it is passed to print, which may keep it
  print(lent)
  local captured = {} --> it is captured by the function on line 19
  list[2] = function() return captured end
  local private = {} --> table private: heap; .*only a small table with constant keys
  private[n] = 1
  return private[1]
end
