-- Strings of each length are equal, and are one key, however they were made.
local function forget() for i = 1, 20000 do local _ = "filler " .. i end end

for _, length in ipairs { 0, 1, 2, 7, 8, 40, 41, 255, 256 } do
  local first = ("k"):rep(length)
  local t = { [first] = length }
  forget()
  local second = ("k"):rep(length + 1):sub(2)
  t[second] = t[second] + 1
  print(length, first == second, rawequal(first, second), t[first], next(t, second), first == first .. "\0")
end

local record = { ["long_" .. ("field"):lower()] = 1 }
forget()
local update = load("local r = ...; r.long_field = r.long_field + 1; return r.long_field")
print(update(record), update(record), record.long_field)
print(({ a = 1 })[97 << 8 | 1], ({ [0] = 1 })[false], ({ [false] = 1 })[true], ({ [0] = 1 })[""])
