-- Every kind of pattern item, the searches that use them, and errors that wait until a match reaches them.
local show = require "show"

local bytes = {}
for code = 0, 255 do bytes[#bytes + 1] = string.char(code) end
bytes = table.concat(bytes)
for class in ("acdglpsuwxzAWQ."):gmatch(".") do
  local members, count = bytes:gsub("[^%" .. class .. "]", "")
  print(class, #members, count, members:byte(1), members:byte(-1), (select(2, bytes:gsub("%" .. class, ""))))
end

for _, case in ipairs {
  { "a-]^b", "[]-]+" }, { "a-]^b", "[^]]+" }, { "a-]^b", "[a-]+" }, { "a-]^b", "[%]^]+" }, { "abc", "[c-a]" }, { "a%b", "[%%-b]+" },
  { "aaab", "a-b" }, { "aaab", "a*ab" }, { "aaab", "a+a" }, { "ab", "a+ab" }, { "b", "a?b" }, { "ab", "a?ab" }, { "xaab", "^a*" },
  { "a$b", "a$b?" }, { "ab$", "$$" }, { "a^b", "a^." }, { "  pad  ", "^%s*(.-)%s*$" }, { "k = v", "(%w+)%s*=%s*(%w+)" },
  { "abc", "()b()" }, { "abc", "((a)(b))" }, { "f(a(b)c)d)", "%b()" }, { "'a''b'", "%b''" }, { "((", "%b()" },
  { "THE (quick) fox", "%f[%l]%a+" }, { "end", "%a%f[%z]" }, { "abab", "(ab)%1" }, { "aa", "()a%1" }, { "a\0b", "\0." }, { "*a", "*a" },
  { "abc", "b%" }, { "xyz", "b%" }, { "abc", "a[b" }, { "xyz", "a[b" }, { "abc", "[]" }, { "abc", "[a%]" }, { "abc", "(a" }, { "xyz", "(a" },
  { "abc", "a*)" }, { "abc", "%b(" }, { "abc", "%fa" }, { "abc", "(a)%2" }, { "abc", "(a%1)" }, { "abc", "%0" }, { "aab", "a*[" },
  { "a", ("()"):rep(33) }, { ("a"):rep(199), ("a?"):rep(199) }, { ("a"):rep(200), ("a?"):rep(200) }, { "b", ("a?"):rep(500) },
} do
  show(string.find, case[1], case[2])
end

show(string.find, "a.b", ".", 1, true)
show(string.find, "abc", "", 4)
show(string.find, "abc", "", 5)
show(string.find, "a)b", ")")
show(string.find, "abcabc", "^a", -3)
show(string.match, "abc", ".*", 4)
show(string.match, "abc", ".*", 5)
show(string.match, 1234, 23)

local function all(...)
  local found = {}
  for first, second in string.gmatch(...) do found[#found + 1] = first .. (second or "") end
  return table.concat(found, "|")
end
show(all, "a,b,,c", "[^,]*")
show(all, "abc", "()")
show(all, "a=1, b=2", "(%a)=(%d)")
show(all, "^a^a", "^a")
show(all, "abcd", ".", -2)
show(all, "abcd", ".*", 9)

for _, case in ipairs {
  { "abc", "", "-" }, { "a b", "%w*", "x" }, { "aaa", "^a", "b" }, { "aaa", "a", "b", 2 }, { "aaa", "a", "b", -1 }, { "abc", "b", "%0%1%%" },
  { "abc", "()(b)", "%2%1" }, { "abc", "b", 1.5 }, { "abc", "b", "%2" }, { "abc", "b", "%" }, { "abc", "b", "%x" }, { "abc", "z", "%x" },
  { "abc", "(b", "x" }, { "abc", "(b", "%1" }, { "abc", ".", { a = 1, b = false } }, { "abc", "()", { "x" } }, { "abc", ".", { a = {} } },
  { "abc", "(a)(b)", function(a, b) return b .. a end }, { "ab", ".", function(c) return (c:rep(2):gsub(".", "<%0>")) end },
  { "abc", ".", setmetatable({}, { __index = function(_, c) return c:upper() end }) }, { 123, "x", "y" }, { "abc", "b" }, { "abc", "b", true },
} do
  show(string.gsub, table.unpack(case))
end

-- More distinct patterns than any cache holds, while an iterator still uses its own.
local words, matched = ("one two"):gmatch("%a+"), 0
for i = 1, 3000 do
  if ("key" .. i):find("^%a+" .. i .. "$") then matched = matched + 1 end
end
print(matched, words(), words())
