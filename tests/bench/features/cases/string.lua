-- The string library, less patterns, and conversions to and from strings.
local data = require "data"
local cases = {}

cases["string.byte"] = function(n)
  local text = data.text(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + text:byte(i) end
    return sum
  end
end

cases["string.byte, range"] = function(n)
  local text = data.text(n)
  return function() return select("#", text:byte(1, -1)) end
end

cases["string.char"] = function(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #string.char(i % 256, 65) end
    return sum
  end
end

cases["string.len"] = function(n)
  local words = data.words(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + words[i]:len() end
    return sum
  end
end

cases["string.sub, one byte"] = function(n)
  local text = data.text(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #text:sub(i, i) end
    return sum
  end
end

cases["string.sub, short"] = function(n)
  local text = data.text(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #text:sub(i, i + 11) end
    return sum
  end
end

cases["string.sub, long"] = function(n)
  local text = data.text(n)
  return function() return text:sub(2, -2) end
end

cases["string.upper"] = function(n)
  local text = data.text(n)
  return function() return text:upper() end
end

cases["string.lower, words"] = function(n)
  local words = data.words(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #words[i]:lower() end
    return sum
  end
end

cases["string.reverse"] = function(n)
  local text = data.text(n)
  return function() return text:reverse() end
end

cases["string.rep"] = function(n)
  return function() return ("ab"):rep(n) end
end

cases["string.rep, separator"] = function(n)
  return function() return ("ab"):rep(n, ", ") end
end

cases["string.format %d"] = function(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #("%d"):format(i) end
    return sum
  end
end

cases["string.format %s"] = function(n)
  local words = data.words(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #("%s = %s"):format(words[i], i) end
    return sum
  end
end

cases["string.format %5.2f"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #("%5.2f"):format(floats[i]) end
    return sum
  end
end

cases["string.format %g"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #("%g"):format(floats[i]) end
    return sum
  end
end

cases["string.format %.17g"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #("%.17g"):format(floats[i]) end
    return sum
  end
end

cases["string.format %04x %-9s"] = function(n)
  local words = data.words(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #("%04x %-9s"):format(i, words[i]) end
    return sum
  end
end

cases["string.format %q"] = function(n)
  local text = data.text(n)
  return function() return ("%q"):format(text) end
end

cases["string.pack"] = function(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #string.pack("<i4dz", i, 0.5, "name") end
    return sum
  end
end

cases["string.unpack"] = function(n)
  local text = data.text(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + string.unpack("<I2", text, i // 2 + 1) end
    return sum
  end
end

cases["string.packsize"] = function(n)
  return function()
    local sum = 0
    for _ = 1, n do sum = sum + string.packsize("i4i8d") end
    return sum
  end
end

cases["tostring, integer"] = function(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #tostring(i) end
    return sum
  end
end

cases["tostring, float"] = function(n)
  local floats = data.floats(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #tostring(floats[i]) end
    return sum
  end
end

cases["tostring, table"] = function(n)
  local t = {}
  return function()
    for _ = 1, n do tostring(t) end
    return n
  end
end

cases["tonumber, integer"] = function(n)
  local texts = data.list(n, tostring)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + tonumber(texts[i]) end
    return sum
  end
end

cases["tonumber, float"] = function(n)
  local texts = data.list(n, function(i) return i .. ".25" end)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + tonumber(texts[i]) end
    return sum
  end
end

cases["tonumber, base"] = function(n)
  local texts = data.list(n, tostring)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + tonumber(texts[i], 16) end
    return sum
  end
end

cases["arithmetic on strings"] = function(n)
  local texts = data.list(n, tostring)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + texts[i] end
    return sum
  end
end

cases["concatenation, short"] = function(n)
  local words = data.words(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #(words[i] .. ":" .. i) end
    return sum
  end
end

cases["concatenation, append"] = function(n)
  return function()
    local text = ""
    for _ = 1, n do text = text .. "ab" end
    return text
  end
end

cases["concatenation, append to a field"] = function(n)
  return function()
    local t = { text = "" }
    for _ = 1, n do t.text = t.text .. "ab" end
    return t.text
  end
end

cases["concatenation, prepend"] = function(n)
  return function()
    local text = ""
    for _ = 1, n do text = "ab" .. text end
    return text
  end
end

cases["string order"] = function(n)
  local words = data.words(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + (words[i] < words[n - i + 1] and 1 or 0) end
    return sum
  end
end

cases["string equality, long"] = function(n)
  local a, b = data.text(n), data.text(n)
  return function() return a == b and 1 or 0 end
end

cases["utf8.char"] = function(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #utf8.char(i + 200) end
    return sum
  end
end

cases["utf8.len"] = function(n)
  local text = ("é"):rep(n)
  return function() return utf8.len(text) end
end

cases["utf8.codepoint"] = function(n)
  local text = ("é"):rep(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + utf8.codepoint(text, 2 * i - 1) end
    return sum
  end
end

cases["utf8.offset"] = function(n)
  local text = ("é"):rep(n)
  return function() return utf8.offset(text, n) end
end

cases["utf8.codes"] = function(n)
  local text = ("é"):rep(n)
  return function()
    local sum = 0
    for _, code in utf8.codes(text) do sum = sum + code end
    return sum
  end
end

require("measure")(cases, ...)
