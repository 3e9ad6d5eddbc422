local object, each = ...
local first, second = object:split(1, each)
first = each(object.size + 1)
return second, each(first, ...)
