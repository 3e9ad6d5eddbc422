-- Integers and floats compare exactly on both sides of 2^53, as values and as conditions.
local edge = 1 << 53
local integers = { 0, edge - 1, edge, edge + 1, -edge, -edge - 1, math.maxinteger, math.mininteger }
local floats = { 0.0, -0.0, 2.0 ^ 53, -2.0 ^ 53, 2.0 ^ 63, -2.0 ^ 63, 0 / 0 }
for _, i in ipairs(integers) do
  local row = {}
  for _, f in ipairs(floats) do
    local values = { i < f, i <= f, i == f, f == i, f < i, f <= i }
    local code = (i < f and 1 or 0) .. (i <= f and 1 or 0) .. (i == f and 1 or 0)
      .. (f == i and 1 or 0) .. (f < i and 1 or 0) .. (f <= i and 1 or 0)
    for n, value in ipairs(values) do assert(value == (code:sub(n, n) == "1")) end
    row[#row + 1] = code
  end
  print(i, table.concat(row, " "))
end
