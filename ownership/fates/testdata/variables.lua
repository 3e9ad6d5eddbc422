-- Each way in which closures reach a variable.
-- disable: inline
local total = 0 --> variable total: no allocation; .*static storage

return function(n, list) --> variable n: no allocation; it never changes
  local function again(i) return i > 0 and again(i - n) + 1 end --> variable again: .*its own context
  local seen = 0 --> variable seen: stack; closures point into its owner's frame
  pcall(function() seen = seen + 1 end)
  local own = 0 --> variable own: no allocation; it lives inside the only context
  list[1] = function() own = own + 1 end
  local both = 0 --> variable both: heap, escapes; closures share a counted cell; \+1 it is captured by
  list[2] = function() both = both + 1 end
  list[3] = function() return both end
  total = total + seen + again(n)
end
