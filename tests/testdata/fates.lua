-- A value of each fate. </script><b>&amp; is only text.
local function counter()
  local count = 0
  return function()
    count = count + 1
    return count
  end
end

local function sorted(words)
  local comparisons = 0
  table.sort(words, function(a, b)
    comparisons = comparisons + 1
    return a < b
  end)
  return comparisons
end

local function register(name)
  local hits = 0
  local function hit() hits = hits + 1 end
  local entry = { name = name, hit = hit, tags = {} }
  Registry[name] = entry
  return function() return hits end
end

Registry = {}
local length = 0
for i = 1, 1000 do
  local point = { x = i, y = 2 * i }
  length = length + point.x + point.y
  local words = { "b", "a", tostring(i) }
  Registry.latest = counter()
  length = length + sorted(words)
  Registry.peek = register(words[1])
end
print(length)
