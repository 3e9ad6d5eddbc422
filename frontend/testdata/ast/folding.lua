local size <const> = 4 * 2 ^ 3
local name <const>, last <const> = "only the last is folded", "x"
local folded = { size + 1, 7 // 2, -7 % 3, 7 / 2, 1 << 63, ~0, 3.0 | 1, 2 ^ -2, not nil, nil or 3, (last) }
local raises = { 1 // 0, 1 % 0, 1.5 | 1, "1" + 1, #"abc" }
local left = { 2 ^ 0.5, 10 ^ 30, 0 / 0, -0.0, "a" .. "b", 1 < 2, true and f() }
return function() return size, name, last end
