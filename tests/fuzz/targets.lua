-- What the fuzzer runs. Each function takes any bytes, and raises only if a property fails.
-- It returns what it saw, so that a corpus can be replayed on another Lua and compared.
local targets = {}

local function outcome(...)
  return table.pack(pcall(...))
end

local function count(text, class)
  return select(2, text:gsub(class, ""))
end

-- Three lines: a pattern, a subject and a replacement.
function targets.pattern(input)
  local pattern, subject, replacement = input:match("^([^\n]*)\n?([^\n]*)\n?(.*)")
  if #subject > 24 or count(pattern, "[-+*?]") > 4 then return end -- backtracking could take long
  local found, matched = outcome(string.find, subject, "()" .. pattern), outcome(string.match, subject, "()" .. pattern)
  assert(found[1] == matched[1])
  if found[1] then assert(found[2] == matched[2] and found[2] == found[4], "find and match disagree") end
  local each = outcome(function()
    local all = {}
    for first in subject:gmatch(pattern) do all[#all + 1] = first end
    return table.concat(all, "|")
  end)
  return found, each, outcome(string.find, subject, pattern, -#replacement),
    outcome(string.gsub, subject, pattern, replacement), outcome(string.gsub, subject, pattern, string.reverse)
end

-- A line with a format, then the bytes of its arguments.
function targets.format(input)
  local format, rest = input:match("^([^\n]*)\n?(.*)")
  local padded = rest .. ("\0"):rep(8)
  local integer, float = string.unpack("<i8", padded), string.unpack("<d", padded)
  if float ~= float then float = 0.5 end
  for _, value in ipairs { rest, integer, float } do
    assert(load("return " .. ("%q"):format(value))() == value, "%q does not read back")
  end
  if format:find("p", 1, true) then format = format:gsub("p", "s") end -- addresses vary
  return outcome(string.format, format, integer, float, rest), outcome(string.format, format, float, float, float),
    outcome(string.format, format, rest, integer, integer)
end

-- A line with a format, then bytes to unpack.
function targets.pack(input)
  local format, data = input:match("^([^\n]*)\n?(.*)")
  local size, values = outcome(string.packsize, format), outcome(string.unpack, format, data)
  if format:find("%d%d%d%d%d") then return size, values end -- packing could need much memory
  if values[1] then
    local packed = string.pack(format, table.unpack(values, 2, values.n - 1))
    assert(#packed == values[values.n] - 1 and (not size[1] or size[2] == #packed), "sizes disagree")
  end
  return size, values, outcome(string.pack, format, #data, data, -#data, 0.5)
end

function targets.numeral(input)
  local number = tonumber(input)
  if number and math.abs(number) ~= math.huge then
    assert(tonumber((math.type(number) == "float" and "%.16e" or "%d"):format(number)) == number, "it does not read back")
    if input:find("^[%d.]") then assert(load("return " .. input)() == number, "the lexer disagrees") end
  end
  return outcome(tostring, number), outcome(tonumber, input, #input % 35 + 2)
end

-- Compiles the input, and runs it without globals unless it could loop or build huge strings.
function targets.source(input)
  local chunk, message = load(input, "=input", "t", {})
  assert(chunk or message:find("^input:%d+: ") or message == "C stack overflow" or input:byte() == 27, message)
  for _, word in ipairs { "while", "rep", "for", "goto", "function", "pack" } do
    if input:find(word, 1, true) then return { message } end
  end
  return chunk and outcome(chunk) or { message }
end

return targets
