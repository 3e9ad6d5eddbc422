-- string.format follows C's printf in every flag, and rejects what PUC Lua rejects.
local show = require "show"

local function each(formats, ...)
  for format in formats:gmatch("[^|]+") do
    local row = {}
    for i, value in ipairs { ... } do row[i] = format:format(value) end
    print(format, table.concat(row, "|"))
  end
end
each("%d|%5i|%-5d|%05d|%+d|% d|%.3d|%08.3d|%.0d|%+.0d|%u|%o|%#o|%#.0o|%x|%#X|%#08x|%-#8x", 0, 42, -42, math.mininteger, 3.0, "7")
each("%f|%.0f|%#.0f|%+08.2f|%e|%.0E|%#.0e|%g|%.0g|%.17g|%#.1g|% G|%-12g|%012g", 0.0, -0.0, 0.5, 2.5, 999999.5, 1e-5, 100000, 1e21, -math.huge)
each("%#g", 0.0, -0.0, 0.5, 2.5, 1e-5, 100000, 1e21, -math.huge)
each("%a|%A|%.0a|%.1a|%#a|%.15a|%012a|%+a", 0.0, 1, 1.5, 1.96875, 1.03125, -0.1, math.huge)
each("%s|%5s|%-5s|%.2s|%5.0s", "abc", 1.0, true, setmetatable({}, { __tostring = function() return ("%d"):format(7) end }))
each("%q", 1, math.mininteger, 0.1, 1e308 * 10, -math.huge, 0 / 0, false)
print(#("%99.99f"):format(-1e308), #("%-10s"):format(("x"):rep(300)), ("%.99s"):format(("x"):rep(300)):len())

show(string.format, "%q", 'a"\\\n\r\0001\0a\127\200')
show(string.format, "%q %s", nil, nil)
show(string.format, "%c%3c%-3c|", 0, 65, 322)
show(string.format, "%s\0%%", "a\0b")
show(string.format, "%p|%8p|%-8p|", 1, nil, true)
print(("%p"):format(show) == ("%p"):format(show), ("%p"):format({}) ~= ("%p"):format(show), ("%p"):format("ab") == ("%p"):format(("a"):rep(1) .. "b"))
for _, format in ipairs { "%", "%y", "%F", "%ld", "%100d", "%.100f", "%1.2.3f", "%#d", "%+x", "%05s", "%.1c", "%5q", "%5-d", "%" .. ("0"):rep(21) .. "d", "%d %d" } do
  show(string.format, format, 1)
end
show(string.format, "%d", 1.5)
show(string.format, "%#d", "x")
show(string.format, "%#.100a", "x")
show(string.format, "%f", nil)
show(string.format, "%5s", "a\0b")
show(string.format, "%q", {})
show(string.format, "%s", setmetatable({}, { __tostring = function() return {} end }))
