-- One function that makes many closures, some of which escape.
function Run(t, n)
  local total = 0
  -- repeat
  do
    local step = n + THIS
    local function add(v) total = total + v * step end
    add(2)
    t[THIS] = function() step = step + 1; return step end
  end
  -- end
  return total, t[1]()
end
print(Run({}, 7))
