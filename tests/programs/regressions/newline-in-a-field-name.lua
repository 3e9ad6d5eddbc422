-- An error shows a field's name as it is, and the names after it stay in step.
local t = { number = 1 }
print(pcall(function() return t["a\nb"].x end))
print(pcall(function() return t["\n"] + t.number end))
t["c\n"] = 1
print(pcall(function() return t["c\n"] + t.missing end))
