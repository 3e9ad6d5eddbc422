-- Binary layouts: sizes, byte order, alignment, overflow, and data that ends early.
local show = require "show"

for _, case in ipairs {
  { "bBhH", -1, 255, -2, 65535 }, { ">i3<i3=I3", -2, -2, 1 }, { "lLjJT", -1, 2, math.mininteger, -1, 5 }, { ">i16I16", -2, -2 },
  { "<f>fd n", 0.1, -1.5, 1e308, -0.0 }, { "c3c0z s1>s2", "a", "", "b", "cd", "e" }, { "s", "abc" }, { "!bi4bd", 1, 2, 3, 4 },
  { "!2bi8", 1, 2 }, { "!4bXi8bx", 1, 2 }, { "!8bc3s2", 1, "abc", "d" }, { "b\0b", 1, 2 },
} do
  local packed = string.pack(table.unpack(case))
  show(tostring, packed)
  show(string.unpack, case[1], packed)
  show(string.packsize, case[1])
end

for _, case in ipairs {
  { "b", 128 }, { "b", -129 }, { "B", -1 }, { "I7", 1 << 56 }, { "i0", 1 }, { "i17", 1 }, { "!17" }, { "c" }, { "c1", "ab" }, { "z", "a\0" },
  { "s1", ("x"):rep(256) }, { "y" }, { "X" }, { "Xz" }, { "Xc1" }, { "XXi" }, { "X i" }, { "!4i3", 1 }, { "i" }, { "ii", 1 }, { "i", 1.5 }, { "d", "x" },
} do
  show(string.pack, table.unpack(case))
end
show(string.packsize, "c2000000000c2000000000")
show(string.packsize, "c99999999999")

for _, case in ipairs {
  { "i4", "abc" }, { "s1", "\5abc" }, { "s", ("\255"):rep(9) }, { "z", "abc" }, { "i9", ("\1"):rep(9) }, { "I9", ("\255"):rep(9) },
  { "b", "abc", -1 }, { "b", "abc", 0 }, { "b", "abc", 4 }, { "", "abc", 4 }, { "", "abc", 5 }, { "!4i4", "abcdefgh", 2 },
} do
  show(string.unpack, table.unpack(case))
end
