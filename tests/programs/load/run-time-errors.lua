-- Errors in loaded code name their variables and lines, and its frames show in the stack.
for _, source in ipairs {
  "local a; return a.b", "return missing.b", "local t = {}; t.a.b = 1", "local t = { {} }; return t[1][2][3]",
  "local t, k = {}, 'k'; return t[k].x", "local u; return (function() return u + 1 end)()", "local t = {}; t:method()",
  "local t = {}\nreturn 'a'\n..\nt\n..\n'b'", "return 1\n<\n{}", "return #nothing", "local f = 1.5; return 1 | f",
  "return ('text')()", "local s = 'x'; return 1 & s", "for i = 1, {}\ndo end", "for _ in\nnil do end",
  "local x <close> = 1", "return { [nil] = 1 }", "return 1 // 0", "local _ENV = {}; return f()", "string.rep()",
  "local function f() error('up', 2) end\nf()",
} do
  print(pcall(load(source, "=chunk")))
end

local inner = load([[
local function inner()
  local info = debug.getinfo(1, "nSlu")
  print(info.name, info.namewhat, info.short_src, info.currentline, info.linedefined, info.lastlinedefined, info.nups)
  print((debug.traceback("here"):match("^.-main chunk")))
end
function global() inner() end
local object = { method = function() global() end }
object:method()
return inner]], "@loaded.lua")()
print(debug.getinfo(inner, "S").what, debug.getupvalue(inner, 1) == "_ENV")
