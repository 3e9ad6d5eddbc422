-- areas lacks call
-- areas has rt_try_get_method
local Square = {}
Square.__index = Square
function Square:area() return self.side * self.side end
function areas(shapes)
  local total = 0
  for _, shape in ipairs(shapes) do total = total + shape:area() end
  return total
end
print(areas { setmetatable({ side = 2 }, Square) })
return areas
