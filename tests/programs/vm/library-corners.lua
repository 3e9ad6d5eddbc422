-- Corners in which the library follows PUC Lua, where Lua's manual would allow otherwise.
print(pcall(math.fmod, "a", "b"))
print(pcall(next, { 1, 2, 3 }, 2.0))
print(os.setlocale("C.UTF-8", "time"), os.setlocale(nil, "time"), os.setlocale(nil, "ctype"))
local saved = os.setlocale()
print(saved, os.setlocale("POSIX"), os.setlocale(saved) == saved, os.setlocale("C"))

-- A call that takes one result skips the others.
local function second(...) local value = select(2, ...) return value, (select(3, ...)), (assert(..., "message")) end
print(second("a", "b"))
print(math.max(1, 2.5, 2), math.min(3, 1.0, 1), math.max(2, 2.0, 1), pcall(math.max, 1, 2, {}))
