-- Appending to a long string changes neither it nor any other string made from it.
local base = ("x"):rep(300) .. "|"
local history, text = {}, base
for i = 1, 40 do
  text = text .. i
  history[i] = text
end
for i = 1, 40, 13 do
  local left, right = history[i] .. "left", history[i] .. "right"
  print(#history[i], history[i]:sub(-4), left:sub(-7), right:sub(-7), left == right, left < right)
end

local doubled = text .. text
print(#doubled, doubled:sub(1, #text) == text, doubled:sub(#text + 1) == text, text .. "" == text)

local seen, count = {}, 0
for _, each in ipairs(history) do seen[each] = #each end
for key, length in pairs(seen) do count = count + (#key == length and 1 or 0) end
print(count, seen[base .. "123"], history[1] == history[2])

-- A short join of many numbers comes between two appends to one string.
local n, stem = 1, base .. "a"
stem = stem .. "b"
local digits = n .. n .. n .. n .. n .. n .. n .. n .. n .. n .. n .. n
local first, second = stem .. "c", stem .. "d"
print(digits, first:sub(-3), second:sub(-3))
