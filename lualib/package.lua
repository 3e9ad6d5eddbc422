-- The package library, `require`, `loadfile` and `dofile`, for both back ends.
--
-- The chunk reads no global. It is called once for each state, with a table of
-- what the host provides:
--
--   loaded, preload            the tables package.loaded and package.preload
--   error, select, type, find, sub, load, setmetatable
--                              the standard functions of those names
--   type_name(value)           the type as argument errors give it, __name included
--   read_file(name or nil)     the bytes of a file or of standard input; or nil and a
--                              message such as "cannot open x: No such file or directory"
--   is_readable(name)          whether a file can be opened for reading
--   bundled(name)              the chunk and file name of a Lua module built into the program, or nil
--   built_in(name)             the opener and description of a host or C module built in, or nil
--   loadlib(path, symbol)      as package.loadlib, given two strings
--   getenv(name)               a variable of the environment, or nil if it is unset or ignored
--   path, cpath                the default search paths
--   separator                  the directory separator
--
-- It returns the `package` table, `require`, `loadfile` and `dofile`, for the host
-- to install. Each function is one level of the stack that shows as [C], so none
-- of them makes a tail call to code that may look at the stack.
local host = ...
local error, select, type = host.error, host.select, host.type
local find, sub = host.find, host.sub
local loaded, preload = host.loaded, host.preload

local package = { loaded = loaded, preload = preload, config = host.separator .. "\n;\n?\n!\n-\n" }

-- Returns argument `position` of the library function `name`, given as `...`, as a string.
local function string_argument(name, position, ...)
  local value = select(position, ...)
  if type(value) == "string" then return value end
  if type(value) == "number" then return value .. "" end
  local found = select("#", ...) < position and "no value" or host.type_name(value)
  error("bad argument #" .. position .. " to '" .. name .. "' (string expected, got " .. found .. ")", 3)
end

local function pass(...)
  return ...
end

-- Replaces each `old` in `text` with `new`. Neither is a pattern, and `old` is not empty.
local function replace(text, old, new)
  local replaced, start = "", 1
  while true do
    local first, last = find(text, old, start, true)
    if not first then return replaced .. sub(text, start) end
    replaced, start = replaced .. sub(text, start, first - 1) .. new, last + 1
  end
end

-- A ";;" in the environment's path stands for the default one.
local function initial_path(variable, default)
  local path = host.getenv(variable .. "_5_4") or host.getenv(variable)
  if not path then return default end
  local mark = find(path, ";;", 1, true)
  if not mark then return path end
  local before = mark > 1 and sub(path, 1, mark) or ""
  local after = mark + 1 < #path and sub(path, mark + 1) or ""
  return before .. default .. after
end

package.path = initial_path("LUA_PATH", host.path)
package.cpath = initial_path("LUA_CPATH", host.cpath)

local function load_file(name, ...)
  local text, problem = host.read_file(name)
  if not text then return nil, problem end
  if sub(text, 1, 3) == "\xEF\xBB\xBF" then text = sub(text, 4) end
  if sub(text, 1, 1) == "#" then
    -- The line's end stays, to keep the numbering, unless a binary chunk follows.
    local stop = find(text, "\n", 1, true) or #text + 1
    text = sub(text, sub(text, stop + 1, stop + 1) == "\27" and stop + 1 or stop)
  end
  return pass(host.load(text, name and "@" .. name or "=stdin", ...))
end

local function loadfile(...)
  local name, mode, environment = ...
  if name ~= nil then name = string_argument("loadfile", 1, ...) end
  if mode ~= nil then mode = string_argument("loadfile", 2, ...) end
  if select("#", ...) < 3 then return pass(load_file(name, mode)) end
  return pass(load_file(name, mode, environment))
end

local function dofile(...)
  local name = ...
  if name ~= nil then name = string_argument("dofile", 1, ...) end
  local chunk, problem = load_file(name)
  if not chunk then error(problem, 0) end
  return pass(chunk())
end

local function search_path(name, path, dot, separator)
  if dot ~= "" then name = replace(name, dot, separator) end
  local candidates = replace(path, "?", name)
  local start = 1
  while start <= #candidates do
    local stop = find(candidates, ";", start, true) or #candidates + 1
    local file = sub(candidates, start, stop - 1)
    if host.is_readable(file) then return file end
    start = stop + 1
  end
  return nil, "no file '" .. replace(candidates, ";", "'\n\tno file '") .. "'"
end

function package.searchpath(...)
  local _, _, dot, separator = ...
  separator = separator == nil and host.separator or string_argument("searchpath", 4, ...)
  dot = dot == nil and "." or string_argument("searchpath", 3, ...)
  local path = string_argument("searchpath", 2, ...)
  local name = string_argument("searchpath", 1, ...)
  return pass(search_path(name, path, dot, separator))
end

function package.loadlib(...)
  return pass(host.loadlib(string_argument("loadlib", 1, ...), (string_argument("loadlib", 2, ...))))
end

-- Looks for a module along package[field].
local function find_file(name, field)
  local path = package[field]
  if type(path) == "number" then path = path .. "" end
  if type(path) ~= "string" then error("'package." .. field .. "' must be a string", 3) end
  return pass(search_path(name, path, ".", host.separator))
end

local function loading_error(name, file, problem)
  return "error loading module '" .. name .. "' from file '" .. file .. "':\n\t" .. problem
end

-- Module "a.b-v2" is opened by luaopen_a_b or, failing that, by luaopen_v2.
local function find_opener(file, name)
  name = replace(name, ".", "_")
  local dash = find(name, "-", 1, true)
  if dash then
    local opener, problem, stage = host.loadlib(file, "luaopen_" .. sub(name, 1, dash - 1))
    if stage ~= "init" then return opener, problem, stage end
    name = sub(name, dash + 1)
  end
  return pass(host.loadlib(file, "luaopen_" .. name))
end

local function search_preload(...)
  local name = string_argument("?", 1, ...)
  local loader = preload[name]
  if loader == nil then return "no field package.preload['" .. name .. "']" end
  return loader, ":preload:"
end

local function search_lua(...)
  local name = string_argument("?", 1, ...)
  local chunk, origin = host.bundled(name)
  if chunk then return chunk, origin end
  local file, problem = find_file(name, "path")
  if not file then return problem end
  chunk, problem = load_file(file)
  if not chunk then error(loading_error(name, file, problem), 2) end
  return chunk, file
end

local function search_c(...)
  local name = string_argument("?", 1, ...)
  local opener, origin = host.built_in(name)
  if opener then return opener, origin end
  local file, problem = find_file(name, "cpath")
  if not file then return problem end
  opener, problem = find_opener(file, name)
  if not opener then error(loading_error(name, file, problem), 2) end
  return opener, file
end

-- Looks for module "a.b.c" in the library of "a".
local function search_c_root(...)
  local name = string_argument("?", 1, ...)
  local dot = find(name, ".", 1, true)
  if not dot then return end
  local file, tried = find_file(sub(name, 1, dot - 1), "cpath")
  if not file then return tried end
  local opener, problem, stage = find_opener(file, name)
  if opener then return opener, file end
  if stage ~= "init" then error(loading_error(name, file, problem), 2) end
  return "no module '" .. name .. "' in file '" .. file .. "'"
end

package.searchers = { search_preload, search_lua, search_c, search_c_root }

-- Counts the loaders in progress, so that modules which require each other fail soon.
local MAX_LOADING <const> = 200
local loading = 0
local finish_loading = host.setmetatable({}, { __close = function() loading = loading - 1 end })

local function require(...)
  local name = ...
  if type(name) ~= "string" then name = string_argument("require", 1, ...) end
  local module = loaded[name]
  if module then return module end

  local searchers = package.searchers
  if type(searchers) ~= "table" then error("'package.searchers' must be a table", 2) end
  local tried, index = "", 0
  local loader, origin
  repeat
    index = index + 1
    local searcher = searchers[index]
    if searcher == nil then error("module '" .. name .. "' not found:" .. tried, 2) end
    loader, origin = searcher(name)
    if type(loader) == "string" or type(loader) == "number" then tried = tried .. "\n\t" .. loader end
  until type(loader) == "function"

  if loading >= MAX_LOADING then error("C stack overflow", 0) end
  loading = loading + 1
  local _ <close> = finish_loading
  module = loader(name, origin)
  if module ~= nil then loaded[name] = module end
  module = loaded[name]
  if module == nil then
    module = true
    loaded[name] = true
  end
  return module, origin
end

return package, require, loadfile, dofile
