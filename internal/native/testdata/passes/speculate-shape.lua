-- mass has rt_has_shape
-- mass has rt_float_add
-- mass lacks rt_get|rt_add
function mass(bodies)
  local sum = 0.0
  for _, body in ipairs(bodies) do sum = sum + body.mass end
  return sum
end
local bodies = {}
for i = 1, 10 do bodies[i] = { x = 0.5, mass = i / 2 } end
print(mass(bodies))
return mass
