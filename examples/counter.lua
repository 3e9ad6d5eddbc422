local function counter(step)
  local count = 0
  return function()
    count = count + step
    return count
  end
end

local tick = counter(5)
print(tick(), tick(), tick())
