-- Inputs for the cases.
local data = {}

function data.list(n, make)
  local list = {}
  for i = 1, n do list[i] = make(i) end
  return list
end

function data.integers(n) return data.list(n, function(i) return i * 7919 % 10007 end) end
function data.floats(n) return data.list(n, function(i) return i * 7919 % 10007 / 7 + 0.5 end) end
function data.words(n) return data.list(n, function(i) return "word" .. i * 7919 % 10007 end) end

-- Text of n bytes.
function data.text(n) return ("The quick fox, 42 (of) them; "):rep(n // 29 + 1):sub(1, n) end

return data
