-- Each way in which a closure escapes, and some in which it does not. A number is a distance in lines.
-- disable: inline frames
local function call(f) f() end --> no allocation; it needs no context
local function pass_on(f) call(f) end
local function hand_out(f) print(f) end
local function extra(...) print(...) end

return function(n, list)
  pass_on(function() print(n) end) --> closure: stack
  pcall(function() print(n) end) --> closure: stack
  table.sort(list, function(a, b) return a % n < b % n end) --> closure: stack
  print(function() return n end) --> escapes.*\+0 it is passed to a function that is not known
  hand_out(function() return n end) --> \+0 it is passed to hand_out; -8 it is passed to a function that is not known
  extra(function() return n end) --> it is passed among the extra arguments of extra
  list[1] = function() return n end --> it is stored in a table
  print(list + function() return n end) --> it is an operand that a metamethod may see

  local chosen = function() return n end --> it is one of several values that a variable may have
  if n then chosen = print end
  chosen()

  local inner = function() return n end --> \+1 it is captured by the function on line 23; \+1 it is stored in a table
  list[2] = function() inner() end

  local shared
  list[3] = function() return shared end
  shared = function() return n end --> it is stored in the shared variable shared

  if n == 1 then return function() return n end end --> it is returned; \+0 handed to the caller
  return list(function() return n end) --> it takes part in a tail call
end
