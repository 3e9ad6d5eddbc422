-- load gives PUC Lua's message for each kind of fault in the source.
for _, source in ipairs {
  "x = 'a\\qb'", "x = 'a\\65\\x4g'", "x = '\\u{110000000}'", "x = '\\u{12'", "x = '\\u12'", "x = '\\256'",
  "x = 'a\\z  \n\n b\n'", "x = 'open", "x = [==[\r\n\n\rtext]=]", "--[[\n", "x = [=a", "x = 0x", "x = 1e+", "x = 1..2",
  "x = 3z", "x = \1", "x = \0", "x = 1 'a\\tb'", "x = 1 [[a\r\nb]]", "x", "x.y:z", "f() = 1", "(x) = 1", "(f())",
  "a, f() = 1", "return return", "if x then\nelse\nelse end", "for i = 1 do end", "for i do end", "for a, 1 in x do end",
  "function f(a, 1) end", "function f() return ... end", "x = { a = }", "x = {\n1 2 }", "f(\n1;", "local x <other>",
  "local a <close>, b <close>", "local a <const> = 1; a = 2", "local a <const> = {}; function f() b, a = 1 end",
  "local a <close>; function a() end", "break", "while x do function f() break end end", "goto out",
  "::a:: do ::a:: end", "goto a; local x; ::a:: print(x)", "repeat goto a; local x; ::a:: until x",
  "do goto a; local x; ::a:: ; ::b:: end", "do ::a:: end goto a",
} do
  print(select(2, load(source, "=chunk")))
end

for _, name in ipairs { "@file.lua", "@" .. ("long/"):rep(20), "=" .. ("x"):rep(70), "two\nlines", ("y"):rep(70) } do
  print(select(2, load("?", name)))
end
