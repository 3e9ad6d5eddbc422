for i = 1, 3 do
  local square = i * i
  if square > 4 then break end
end
for key in next, _G do print(key) end
for line in io.lines() do return f(line) end
local kept = {}
repeat local resource <close> = open() until resource
::again::
goto again
