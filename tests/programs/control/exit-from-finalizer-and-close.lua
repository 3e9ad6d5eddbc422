-- os.exit is called by a finalizer, during a __close, during an error, inside a coroutine.
local worker
local last <close> = setmetatable({}, { __close = function() print((coroutine.resume(worker))) end })
worker = coroutine.create(function()
  pcall(function()
    local guard <close> = setmetatable({}, { __close = function()
      setmetatable({}, { __gc = function() os.exit(true, true) end })
      collectgarbage()
    end })
    error({})
  end)
end)
coroutine.resume(worker)
print("not reached")
