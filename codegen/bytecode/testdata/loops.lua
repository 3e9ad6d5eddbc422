local list, sum = ..., 0
for i = 1, #list do sum = sum + list[i] * 2.5 end
for key, value in next, list do
  if value == "last" then break end
  list[key] = false
end
repeat sum = sum // 2 until sum < 1
