-- An event loop, which keeps callbacks in the registry and runs them on the main thread.
-- skip in: vm (it cannot load C modules)
local uv = require "luv"

local function sleep(milliseconds)
  local thread, timer = coroutine.running(), uv.new_timer()
  timer:start(milliseconds, 0, function()
    timer:close()
    assert(coroutine.resume(thread, "woke"))
  end)
  return coroutine.yield()
end

coroutine.wrap(function()
  for turn = 1, 3 do print(turn, sleep(1)) end
end)()
print(coroutine.wrap(uv.run)())
-- skip in: musl-gcc aarch64-linux-gnu-gcc (Debian's modules are for the host's own C library)
