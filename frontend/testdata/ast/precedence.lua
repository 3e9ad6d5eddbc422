local a, b, c, d = ...
a = a or b and c or d
a = a < b == c ~= d
a = a | b ~ c & d << a .. b + c * -d ^ -a ^ b
a = a - b - c // d % a
a = not a == b, #a.b, -a:b(c)[d]
a = a .. b .. (c .. d), (a .. b) .. c
a = (a)(...), (...), (a "text" { 1; x = 2, [3] = 4, })
