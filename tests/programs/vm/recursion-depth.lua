-- Frames that hold many temporaries go as deep as in PUC Lua, which nearly fills its stack with each of these.
-- skip in: checked stress (under their memory checkers it takes gigabytes of stack)
local function id(x) return x end
local n

local function bare() n = n - 1 if n > 0 then bare() end end
local function constructor()
  n = n - 1
  return n > 0 and { a = -n, b = -n, c = -n, d = -n, e = -n, next = constructor() }
end
local function first_argument()
  n = n - 1
  return n > 0 and (id(first_argument(), 1, 2, 3, 4, 5))
end

for _, case in ipairs { { bare, 999900 }, { constructor, 499900 }, { first_argument, 499900 } } do
  n = case[2]
  print(pcall(case[1]), n)
end
n = 499900
coroutine.wrap(first_argument)()
print(n)
