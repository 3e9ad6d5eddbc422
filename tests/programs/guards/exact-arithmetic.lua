-- The short cuts of floor, %, // and ^ agree with the long way at their edges.
local integers = { 0, 1, 7, -7, (1 << 53) - 1, 1 << 53, (1 << 53) + 1, math.maxinteger, math.mininteger }
for _, a in ipairs(integers) do
  local line = {}
  for _, b in ipairs { 1, 2, 3, -2, 1 << 53, math.maxinteger } do line[#line + 1] = string.format("%s", math.floor(a / b)) end
  print(table.concat(line, " "), math.floor((a | 1) / (a - a)), math.min(a, 3, 2.5), math.max(a, 3, 2.5, -1))
end

local floats = { 0.0, -0.0, 0.25, 1.0, 3.0, 7.75, -7.75, 2.0 ^ 53 + 2, 2.0 ^ 63 - 1024, 2.0 ^ 63, 1e300 }
for _, a in ipairs(floats) do
  local line = {}
  for _, b in ipairs { 0.5, 1.0, 3.0, 2.5, -3.0, 2147483647.0, 2.0 ^ 62, math.huge } do
    line[#line + 1] = string.format("%.17g/%.17g", a % b, a // b)
  end
  print(table.concat(line, " "))
end

for _, power in ipairs { 0, -0.0, 1, 31, 62, 63, 64, -1, -1074, 1024 } do io.write(string.format("%.17g ", 2 ^ power)) end
print()
