-- The __call of nil sees the arguments of a call whose callee is a known function or nil.
debug.setmetatable(nil, { __call = function(_, action) return action(7) end })
local apply
if os.time() < 0 then apply = function(action) return action(1.5) end end
print(apply(function(x) return x end))
