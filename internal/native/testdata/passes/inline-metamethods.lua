-- __call, __index and __lt are inlined, and then the new table is never made.
-- isSmall lacks newtable|= call|rt_get|rt_lt
local Box = {}
function Box.__index(self, key) if key == "area" then return self.side * self.side end end
function Box.__lt(a, b) return a.side < b.side end
local new = setmetatable({}, { __call = function(_, side) return setmetatable({ side = side }, Box) end })
local limit = new(10)
function isSmall(side) return new(side) < limit and new(side).area < 50 end
for i = 1, 100 do print(isSmall(i)) end
return isSmall
