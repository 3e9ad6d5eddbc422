local a, b, t = 1, f()
a = a + 1
a, b = b, a
a, b = f()
t[a], a = 1, 2
a, t.x = ...
t = { t, [a] = t }
global = a
