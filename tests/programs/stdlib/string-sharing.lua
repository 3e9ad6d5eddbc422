-- Long strings that share their bytes stay distinct values: as parts, as keys, and while they grow at either end.
local text = {}
for i = 1, 400 do text[i] = ("%03d,"):format(i) end
text = table.concat(text)

local function copy(s) return s:reverse():reverse() end

local keys = {}
for first = 1, 9 do
  local part = text:sub(first, -first)
  keys[part] = first
  assert(part == copy(part) and #part == #text - 2 * first + 2)
  assert(part:sub(3, -3) == text:sub(first + 2, -first - 2))
end
print(keys[copy(text:sub(4, -4))], keys[text:sub(4, -5)])

local same = ("a"):rep(1000)
print(same:sub(2) == same:sub(1, -2), same:sub(2) < same:sub(3), rawequal(same:sub(9), same:sub(1, -9)))

local rest, count = text, 0
while rest ~= "" do
  count = count + 1
  assert(tonumber(rest:sub(1, 3)) == count)
  rest = rest:sub(5)
end
print(count)

-- Each earlier value of a growing string, and each branch from one, keeps its own bytes.
local growths = {
  function(s, i) return s .. i end,
  function(s, i) return i .. s end,
  function(s, i) return "(" .. i .. s .. i + 0.5 .. ")" end,
  function(s, i) return i % 2 == 0 and s .. "even" or "odd" .. s end,
  function(s, i) return i % 100 == 0 and s .. s or s:sub(2) .. "xy" end,
}
for _, grow in ipairs(growths) do
  local s, kept, copies = text, {}, {}
  for i = 1, 300 do
    local before = s
    s = grow(s, i)
    kept[#kept + 1], copies[#copies + 1] = s, grow(copy(before), i)
    if i % 37 == 0 then kept[#kept + 1], copies[#copies + 1] = "<" .. before .. ">", "<" .. copy(before) .. ">" end
  end
  for i, value in ipairs(kept) do assert(value == copies[i]) end
  print(#s, s:sub(1, 12), s:sub(-12))
end
