function counter(step)
  local count = 0
  return function()
    count = count + 1
    return count * step
  end
end

local tick = counter(5)
print(tick(), tick())
return counter
