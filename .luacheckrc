-- Covers Neap's own Lua code. Test programs break these rules on purpose.
std = "lua54"
max_line_length = 120
include_files = { "lualib/**/*.lua", "examples/**/*.lua" }

-- Library chunks take all that they need as arguments.
files["lualib"] = { std = "none" }
-- The native compiler binds these, and must know each one that is added.
files["lualib/eval"] = {
  read_globals = {
    "error", "pcall", "tonumber",
    math = { fields = { "type" } }, table = { fields = { "concat" } }, utf8 = { fields = { "char" } },
    string = { fields = { "byte", "char", "find", "gsub", "sub" } },
  },
}
