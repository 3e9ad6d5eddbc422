local function show(ok, message) print(ok, (tostring(message):gsub("^.*:%d+: ", ""))) end

local function through_pcall() error(select(2, pcall(through_pcall)), 0) end
show(pcall(through_pcall))

local function through_wrap() coroutine.wrap(through_wrap)() end
show(pcall(through_wrap))

local function through_gsub() string.gsub("a", ".", through_gsub) end
show(pcall(through_gsub))

local only_builtins = setmetatable({}, { __tostring = tostring })
show(pcall(tostring, only_builtins))

local attempts = 0
show(xpcall(error, function(message)
  attempts = attempts + 1
  if attempts < 5 then error(attempts) end
  return message
end))
print((xpcall(error, error)))

local last
for _ = 1, 300 do
  local previous = last
  last = coroutine.create(function()
    local link <close> = setmetatable({}, { __close = function() assert(coroutine.close(previous)) end })
    coroutine.yield()
  end)
  coroutine.resume(last)
end
show(coroutine.close(last))

local function growing_arguments(...) return 1 + growing_arguments(1, ...) end
show(pcall(growing_arguments))
