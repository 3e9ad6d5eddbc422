-- Runs each module named in the arguments, and prints the number of lines that
-- it ran. The number is 0 for one that is invalid or costs too much: its outcome could depend
-- on an implementation's limits.
local MAX_LINES, MAX_DEPTH, MAX_KILOBYTES = 100000, 90, 8000

local report, create, resume, getinfo, sethook = print, coroutine.create, coroutine.resume, debug.getinfo, debug.sethook
local collectgarbage, error = collectgarbage, error
local lines, refused

local function count_line()
  lines = lines + 1
  refused = refused or lines > MAX_LINES or getinfo(MAX_DEPTH, "") or collectgarbage("count") > MAX_KILOBYTES
  if refused then error("too costly") end
end

-- A new coroutine has no hook of its own.
for _, name in ipairs { "create", "wrap" } do
  local original = coroutine[name]
  coroutine[name] = function(body)
    return original(function(...)
      sethook(count_line, "l")
      return body(...)
    end)
  end
end
print = function() end
_G.SHALLOW = true -- a rule whose deep recursion is known to be safe skips it here

for _, name in ipairs { ... } do
  local chunk = loadfile(name .. ".lua")
  lines, refused = 0, not chunk
  if chunk then
    local thread = create(chunk)
    sethook(thread, count_line, "l")
    resume(thread, name)
  end
  report(refused and 0 or lines)
  if refused then collectgarbage() end
end
