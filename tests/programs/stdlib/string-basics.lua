-- Slicing, repeating and converting at the edges of their ranges, and arithmetic on strings.
local show = require "show"
local min, max = math.mininteger, math.maxinteger

for _, range in ipairs { { 0 }, { 2 }, { -2 }, { 6 }, { 2, 3 }, { 3, 2 }, { -9, 9 }, { 1, -6 }, { min, max }, { max, min }, { 2.0, "4" } } do
  show(string.sub, "abcde", table.unpack(range))
  show(string.byte, "abcde", table.unpack(range))
end
show(string.sub, 12345, 2, nil)
show(string.sub, "abc")
show(string.sub, "abc", 1.5)
show(string.byte, "")
show(string.byte, "\255\0", 2, 2)
show(string.byte, ("x"):rep(2000000), 1, -1)
show(string.char)
show(string.char, 0, 255, "65")
show(string.char, 256)
show(string.char, 65, -1)
show(string.len, "a\0b")
show(string.len, 1.5)
show(string.len, {})
show(string.upper, "az@[`{\xe9\0z")
show(string.lower, "AZ@[`{\xc9\0Z")
show(string.reverse, "ab\0c")
show(string.rep, "ab", 3, ", ")
show(string.rep, "", 3, "-")
show(string.rep, "ab", 1, "long separator")
show(string.rep, "ab", -1)
show(string.rep, "x", 1 << 40)
show(string.rep, "x", max, "y")

local reflected = setmetatable({}, { __add = function(a, b) return type(a) .. "+" .. type(b) end })
show(function() return "10" + 1, "0x10" * "2", " 1e1 " - 1, "7" // "2", "7" % -2, "2" ^ "3", "1" / "2", -"2" end)
show(function() return "x" + reflected end)
show(function() return "x" + 1 end)
show(function() return {} * "1" end)
show(function() return "1\0" - "1" end)
show(function() return -"x" end)
show(function() return "1" // "0" end)
