-- Searching and replacing.
local data = require "data"
local cases = {}

cases["string.find, plain"] = function(n)
  local text = data.text(n)
  return function() return text:find("them!", 1, true) or 0 end
end

cases["string.find, literal"] = function(n)
  local text = data.text(n)
  return function() return text:find("absent") or 0 end
end

cases["string.find, class"] = function(n)
  local text = data.text(n)
  return function() return text:find("%d%a") or 0 end
end

cases["string.find, anchored"] = function(n)
  local text = data.text(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + (text:find("^[%a_]", i) or 0) end
    return sum
  end
end

cases["string.find, new patterns"] = function(n)
  local words = data.words(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + (words[i]:find(words[n - i + 1] .. "%d") or 0) end
    return sum
  end
end

cases["string.match, captures"] = function(n)
  local words = data.words(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #words[i]:match("(%a+)(%d+)") end
    return sum
  end
end

cases["string.match, trim"] = function(n)
  local text = data.text(n)
  return function() return text:match("^%s*(.-)%s*$") end
end

cases["string.match, backtracking"] = function(n)
  local text = data.text(n)
  return function() return text:match("^(.*)quick") end
end

cases["string.gmatch, words"] = function(n)
  local text = data.text(n)
  return function()
    local count = 0
    for _ in text:gmatch("%a+") do count = count + 1 end
    return count
  end
end

cases["string.gmatch, bytes"] = function(n)
  local text = data.text(n)
  return function()
    local count = 0
    for _ in text:gmatch(".") do count = count + 1 end
    return count
  end
end

cases["string.gmatch, fields"] = function(n)
  local text = data.text(n)
  return function()
    local count = 0
    for _ in text:gmatch("([^,]*),") do count = count + 1 end
    return count
  end
end

cases["string.gmatch, balanced"] = function(n)
  local text = data.text(n)
  return function()
    local count = 0
    for _ in text:gmatch("%b()") do count = count + 1 end
    return count
  end
end

cases["string.gmatch, frontier"] = function(n)
  local text = data.text(n)
  return function()
    local count = 0
    for _ in text:gmatch("%f[%w]%w") do count = count + 1 end
    return count
  end
end

cases["string.gsub, text"] = function(n)
  local text = data.text(n)
  return function() return (text:gsub("%s+", "_")) end
end

cases["string.gsub, captures"] = function(n)
  local text = data.text(n)
  return function() return (text:gsub("(%w+) (%w+)", "%2 %1")) end
end

cases["string.gsub, table"] = function(n)
  local text = data.text(n)
  local names = { fox = "dog" }
  return function() return (text:gsub("%a+", names)) end
end

cases["string.gsub, function"] = function(n)
  local text = data.text(n)
  return function() return (text:gsub("%a+", function(word) return #word end)) end
end

cases["string.gsub, no match"] = function(n)
  local text = data.text(n)
  return function() return (text:gsub("[<>&]", "?")) end
end

cases["string.gsub, words"] = function(n)
  local words = data.words(n)
  return function()
    local sum = 0
    for i = 1, n do sum = sum + #words[i]:gsub("o", "0") end
    return sum
  end
end

require("measure")(cases, ...)
