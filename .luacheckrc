-- Covers Neap's own Lua code. Test programs break these rules on purpose.
std = "lua54"
max_line_length = 120
include_files = { "lualib/**/*.lua", "examples/**/*.lua" }

-- Library chunks take all that they need as arguments.
files["lualib"] = { std = "none" }
