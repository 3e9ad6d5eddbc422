-- luacheck's library API (it does not load lfs; only the CLI does). Lints generated code, then some of its own sources.
-- The sources are read as DATA from Debian's folder; give another folder as the first argument if needed.
local luacheck = require "luacheck"
local dir = arg and arg[1] or "/usr/share/lua/5.1/luacheck"
local seed = 6
local function rnd(n) seed = (seed * 1103515245 + 12345) % 2147483648; return (seed >> 8) % n + 1 end
local function hash(s, h) for i = 1, #s do h = (h * 31 + s:byte(i)) % 4294967291 end return h end
local shapes = {
  "local function f@(a, b)\n  local unused = a\n  return b\nend\nM.f@ = f@",
  "function M.g@(t)\n  for i = #t, 1 do\n    total@ = t[i]\n  end\nend",
  "function M.h@(x)\n  local x = x or {k = 1, k = 2}\n  do return x end\n  print(missing@)\nend",
  "function M.i@()\n  local v\n  if v then end \n  local p, q = 1, 2, 3\n  return p, string.nope\nend",
  "function M:j@(...)\n  local n <const> = select('#', ...) // 2\n  ::again::\n  return n & 1 -- luacheck: ignore\nend",
}
local src = {"local M = {}"}
for i = 1, 400 do src[#src + 1] = shapes[i <= #shapes and i or rnd(#shapes)]:gsub("@", i) end
src = table.concat(src, "\n") .. "\nreturn M\n"
local function report(name, issues, show)
  local lines = {}
  for i, w in ipairs(issues) do lines[i] = ("%04d:%03d %s %s"):format(w.line, w.column, w.code, luacheck.get_message(w)) end
  table.sort(lines)
  print(name, #lines, hash(table.concat(lines, "\n"), 0))
  for i = 1, math.min(show, #lines) do print("  " .. lines[i]) end
end
local r = luacheck.check_strings({src, "local x = = 1", "for i = 1, 2 do goto out end"}, {std = "lua54"})
print("generated lines", select(2, src:gsub("\n", "")), r.warnings, r.errors, r.fatals)
report("generated", r[1], 20); report("syntax", r[2], 1); report("goto", r[3], 1)
local names = {"lexer", "parser", "filter", "options", "format", "standards", "utils", "stages/linearize", "stages/resolve_locals",
  "config", "runner", "main", "cache", "decoder", "globbing", "serializer", "fs", "init", "builtin_standards/init",
  "stages/detect_globals", "stages/detect_unused_locals", "stages/parse_inline_options", "vendor/sha1/init"}
local paths = {}
for i, n in ipairs(names) do paths[i] = dir .. "/" .. n .. ".lua" end
r = luacheck.check_files(paths, {std = "lua54", max_line_length = 100, max_cyclomatic_complexity = 8})
assert(r.fatals == 0, "cannot read luacheck's sources in " .. dir)
for i, n in ipairs(names) do report(n, r[i], 2) end
assert(not package.loaded.lfs)
-- build flags: --include luacheck.*
