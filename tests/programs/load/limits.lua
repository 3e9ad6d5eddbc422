-- Loaded code works at each limit, and is refused just past it.
local function names(prefix, count, separator)
  local list = {}
  for i = 1, count do list[i] = prefix .. i end
  return table.concat(list, separator or ", ")
end

local function try(source)
  local chunk, message = load(source, "=chunk")
  print(chunk and chunk() or message)
end

for count = 200, 201 do try("local " .. names("a", count) .. " = 7 return a1") end

for count = 105, 106 do
  try("local " .. names("a", 150) .. " = " .. names("", 100) .. " return (function() local " .. names("b", count)
    .. " return (function() x = nil return " .. names("a", 149, " and ") .. " or " .. names("b", count, " or ")
    .. " or a100 end)() end)()")
end

try("return " .. ("("):rep(150) .. "1" .. (")"):rep(150))
print((load("return " .. ("("):rep(300) .. "1" .. (")"):rep(300))))
try("return select('#', " .. names("", 240) .. ")")
print(select(2, load("return f(" .. names("", 260) .. ")")):match("needs too many registers"))

try("local one = 1 return 0" .. (" + one"):rep(20000))
try("local t = {} t.t = t return t" .. (".t"):rep(20000) .. " == t")
try("return #{" .. names("", 5000) .. "}")

-- More distinct field names than are given caches.
try("local t = { " .. names("field", 20000, " = 1, ") .. " = 2 } function t:last() return self.field20000 end "
  .. "t.other = t:last() return t.field1 + t.other")
try("local t = {} return select(2, pcall(function() t:not_there() end))")
