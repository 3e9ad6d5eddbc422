local function show(traceback) print((traceback:gsub("main chunk.*", "main chunk"))) end
local function trace(label) show(debug.traceback(label, 2)) end

local shapes = {}
function shapes.field() trace("named by the call") end
function shapes:method() shapes.field() end
function global_function() shapes:method() end
local function tail() return global_function() end
local proxy = setmetatable({}, { __index = function() tail() end })
for _ in function() return proxy.key, nil end do end

local function count_down(n)
  if n == 0 then trace("after many tail calls") else return count_down(n - 1) end
end
count_down(1000)

local ping, pong
function ping(n) if n > 0 then return pong(n) end trace("after mutual tail calls") end
function pong(n) return ping(n - 1) end
ping(1000)

local function nested(n)
  if n == 0 then trace("abridged") else nested(n - 1) end
end
nested(40)

show(select(2, xpcall(function() return string.rep() end, debug.traceback)))

local paused = coroutine.create(function() pcall(coroutine.yield) end)
print(debug.traceback(paused, "fresh"))
coroutine.resume(paused)
print(debug.traceback(paused, "suspended"))
print(debug.traceback(paused, nil, 1))
print(debug.traceback(shapes) == shapes, debug.traceback(12, 100))
