-- A main chunk of many loops.
local t, a = { 1, 2, 3 }, 0
-- repeat
for i = 1, #t do
  a = (a + t[i] * THIS) % 1000003
end
while a % 5 ~= 0 do
  a = a + #t
end
-- end
print(a)
