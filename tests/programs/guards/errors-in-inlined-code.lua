-- Levels and lines are those of the source, whatever was inlined.
local function check(value, level)
  if value > 2 then error("too large", level) end
  return value
end
local function double(value, level)
  return 2 * check(value, level)
end
local function forward(value, level) return check(value, level) end
for level = 1, 3 do
  for _, apply in ipairs { double, forward } do
    print(pcall(function()
      for i = 1, 5 do
        local _ = apply(i, level)
      end
    end))
  end
end
