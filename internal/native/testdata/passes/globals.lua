-- A constant, a variable and a function, none of them in the table of globals.
-- count lacks rt_globals
-- count has rt_int_add %\d+, 3
STEP = 3
total = 0
function count(times)
  while times > 0 do total, times = total + STEP, times - 1 end
end
count(2)
count(#arg)
print(total)
