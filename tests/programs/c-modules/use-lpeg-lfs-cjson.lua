-- Three C modules at work: captures that call back into Lua, errors thrown from C, userdata with finalizers.
local lpeg, lfs, cjson = require "lpeg", require "lfs", require "cjson"

local space = lpeg.S " \t" ^ 0
local function token(pattern) return lpeg.C(pattern) * space end
local function fold(value, op, operand, ...)
  if not op then return value end
  if op == "/" and operand == 0 then error({ reason = "division by zero" }) end
  local result = op == "+" and value + operand or op == "-" and value - operand
    or op == "*" and value * operand or value // operand
  return fold(result, ...)
end
local calculator = lpeg.P {
  "sum",
  sum = lpeg.V "product" * (token(lpeg.S "+-") * lpeg.V "product") ^ 0 / fold,
  product = lpeg.V "atom" * (token(lpeg.S "*/") * lpeg.V "atom") ^ 0 / fold,
  atom = token(lpeg.R "09" ^ 1) / math.tointeger + "(" * space * lpeg.V "sum" * ")" * space,
}
local total = 0
for i = 1, 2000 do total = total + calculator:match(("(%d + 3) * 7 - %d / 2"):format(i, i)) end
print(total, select(2, pcall(calculator.match, calculator, "1 + 4 / (2 - 2)")).reason)

local decoded = cjson.decode(cjson.encode { list = { 1, 2.5, "three" }, nested = { none = cjson.null } })
print(#decoded.list, decoded.list[2], decoded.list[3], decoded.nested.none == cjson.null)
print(pcall(cjson.decode, '{"open": [1, 2'))

local folder = os.tmpname()
os.remove(folder)
assert(lfs.mkdir(folder))
for i = 1, 3 do
  local file <close> = assert(io.open(("%s/%d.txt"):format(folder, i), "w"))
  file:write(("x"):rep(i * 10))
end
local found = {}
for name in lfs.dir(folder) do
  if name:find "%.txt$" then found[#found + 1] = name .. "=" .. lfs.attributes(folder .. "/" .. name, "size") end
end
table.sort(found)
print(table.concat(found, " "))
for i = 1, 3 do os.remove(("%s/%d.txt"):format(folder, i)) end
print(lfs.rmdir(folder), (lfs.attributes(folder)))
-- skip in: vm (it cannot load C modules)
-- skip in: musl-gcc aarch64-linux-gnu-gcc (Debian's modules are for the host's own C library)
