-- Functions that take several bytes at a time agree with taking one.
local bytes = {}
for code = 0, 255 do bytes[#bytes + 1] = string.char(code) end
local all = table.concat(bytes)
for skipped = 0, 8 do
  local text = all:sub(skipped + 1)
  assert(text:upper() == text:gsub(".", string.upper) and text:lower() == text:gsub(".", string.lower))
  for i = 1, #text do assert(text:reverse():byte(i) == text:byte(-i)) end
end

local text, count = ("aé€😀"):rep(12), 0
for position in utf8.codes(text) do
  count = count + 1
  assert(utf8.offset(text, count) == position and utf8.len(text, 1, position) == count)
  assert(utf8.len(text, position) == 49 - count)
end
print(count, utf8.offset(text, 49), utf8.offset(text, 50), utf8.len(text .. "\xff"))
