local x = { 1, a = x, 2, f() }
x = { a = 1, "item", [x] = 2, a = 3 }
return { name = "data", [2.0] = -0.0, { 1, 2, 3, 4, 5, 6, 7 }, { 1, 2, 3, 4, 5, 6, nil } }
