-- The utf8 library, strict and lax, on well-formed and malformed text.
local show = require "show"

local function codes(...)
  local found = {}
  for position, code in utf8.codes(...) do found[#found + 1] = position .. ":" .. code end
  return table.concat(found, " ")
end

show(utf8.char, 0, 0x7f, 0x80, 0x7ff, 0x800, 0xffff, 0x10000, 0x1fffff, 0x200000, 0x3ffffff, 0x4000000, 0x7fffffff)
show(utf8.char)
show(utf8.char, 65, 0x80000000)
show(utf8.char, -1)
show(tostring, utf8.charpattern)

for _, text in ipairs {
  "", "a\u{e9}\u{20ac}\u{1f600}", "\u{d800}", "\u{110000}", "\u{7fffffff}", "a\x80", "\x80", "\xc3", "\xc3a", "\xc0\x80", "\xe0\x9f\xbf", "\xfe\x80\x80\x80\x80\x80\x80",
} do
  for _, lax in ipairs { false, true } do
    show(utf8.len, text, 1, -1, lax)
    show(utf8.codepoint, text, 1, -1, lax)
    show(codes, text, lax)
  end
end

local text = "a\u{e9}\u{20ac}z"
for count = -5, 6 do show(utf8.offset, text, count) end
for _, position in ipairs { -9, -1, 0, 2, 3, 8, 9 } do
  show(utf8.offset, text, 0, position)
  show(utf8.offset, text, -1, position)
  show(utf8.len, text, position)
  show(utf8.len, text, 1, position)
  show(utf8.codepoint, text, position)
end
show((utf8.codes(text)), text, -1)
show((utf8.codes(text)), text, 99)
