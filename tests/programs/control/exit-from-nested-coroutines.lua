-- Only the main thread's variables are closed; a checked build still accounts for all objects.
local function closer(text) return setmetatable({}, { __close = function() print(text) end }) end
local kept = setmetatable({}, { __gc = function() print("finalized") end })
local main <close> = closer("closed in the main thread")

pcall(coroutine.wrap(function(held)
  local skipped <close> = closer("closed in a coroutine")
  coroutine.wrap(function()
    table.sort({ {}, {}, held }, function() os.exit(true, true) end)
  end)()
end), kept)
print("not reached")
