-- Plain search agrees with a naive one, also where most places nearly match.
local function naive(subject, text, from)
  for at = from, #subject - #text + 1 do
    if subject:sub(at, at + #text - 1) == text then return at end
  end
end

local seed = 1
local function below(limit)
  seed = (seed * 1103515245 + 12345) % 2147483648
  return seed // 65536 % limit
end

local function random_text(length, rarity)
  local bytes = {}
  for i = 1, length do bytes[i] = below(rarity) == 0 and "\0" or "a" end
  return table.concat(bytes)
end

local found = 0
for _ = 1, 600 do
  local subject = random_text(below(300), 2 + below(6))
  local text, from = random_text(below(14), 2 + below(3)), 1 + below(8)
  local at = subject:find(text, from, true)
  assert(at == naive(subject, text, from))
  if at then found = found + 1 end
end
print(found)

local period = ("ab"):rep(500)
print((period .. "b"):find("ababb", 1, true))
print(period:find("ababb", 1, true))

-- A long literal in a pattern, of plain bytes and escapes.
local literal = ("ab."):rep(100)
local pattern = literal:gsub("%.", "%%.")
print(("ab.x" .. literal .. "cc"):find(pattern .. "c+"))
print((literal:sub(1, -2) .. "xc"):find(pattern .. "c+"))
