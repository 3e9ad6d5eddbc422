-- round has rt_builtin_math_floor|rt_try_math_floor
-- round lacks rt_globals
function round(x) return math.floor(x + 0.5) end
for i = 1, 100 do print(round(i / 3)) end
return round
