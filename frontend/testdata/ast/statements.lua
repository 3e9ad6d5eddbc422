local file <close>, _ENV = open(), {}
function Account.checking:withdraw(amount, ...) return self, amount end
if a then b() elseif c then ; else d.e, f = 1 end
for i = 1, 10, 2 do break end
for key, value in next, file do goto continue; local x; ::continue:: end
repeat local done = true until done
while true do do return end end
