-- skip in: vm luajit (they cannot load the module)
local lpeg = require "lpeg"

local space = lpeg.S " \n" ^ 0
local name = lpeg.C(lpeg.R "az" ^ 1) * space
local number = lpeg.R "09" ^ 1 / tonumber * space
local grammar = lpeg.P {
  "list",
  list = "(" * space * lpeg.Ct(lpeg.V "item" ^ 0) * ")" * space,
  item = number + name / function(text) return { symbol = text } end + lpeg.V "list",
}

local lines = {}
for i = 1, 200 do lines[i] = ("(define (step x) (add (mul x %d) (sub y %d) offset))"):format(i, i * i) end
local source, items = "(" .. table.concat(lines, "\n") .. ")", 0
for _ = 1, 1500 do items = items + #grammar:match(source) end
print(items)
