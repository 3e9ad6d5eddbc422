-- Small helpers for lists and strings.
local util = {}

util.unpack = table.unpack or unpack -- luacheck: read globals unpack

function util.checksum(text, sum)
  sum = sum or 0
  for i = 1, #text do
    sum = (sum * 31 + text:byte(i)) % 1000000007
  end
  return sum
end

function util.sorted_keys(t)
  local keys = {}
  for key in pairs(t) do keys[#keys + 1] = key end
  table.sort(keys)
  return keys
end

function util.split(text, separator)
  local parts = {}
  for part in text:gmatch("[^" .. separator .. "]+") do
    table.insert(parts, part)
  end
  return parts
end

function util.printf(format, ...)
  print(string.format(format, ...))
end

return util
