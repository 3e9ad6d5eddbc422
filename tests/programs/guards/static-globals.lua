-- Globals that leave their table are nil until they are assigned, whichever way the program goes.
function peek() return early, late, sometimes, repeated end
early = 1
print(peek())
late = { "list" }
if #arg > 100 then sometimes = 2 end
for i = 1, 2 do
  print(repeated)
  repeated = i + 0.5
end
print(select(3, peek()))

function setEarlier() overwritten = { "first" } end
setEarlier()
overwritten = 3
print(overwritten, never)

local holder = setmetatable({}, { __index = function() return fromHandler end })
print(holder.field)
fromHandler = "set"
print(holder.field)

function replaced() return "one" end
for _ = 1, 2 do
  print(replaced())
  function replaced() return "two" end
end

print(pcall(function() return missing.field end))
print(pcall(function() return notYet() end))
function notYet() return "now" end
print(notYet())

counter = 0
function bump(by) counter = counter + by end
for i = 1, 4 do bump(i == 3 and 0.5 or i) end
print(counter)
