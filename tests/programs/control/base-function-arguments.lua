local function try(...) print(pcall(...)) end
for _, name in ipairs({ "assert", "getmetatable", "ipairs", "next", "pairs", "pcall", "rawequal", "rawget", "rawlen",
  "rawset", "select", "setmetatable", "tonumber", "tostring", "type", "warn", "xpcall" }) do
  try(_G[name])
end
for _, name in ipairs({ "close", "create", "resume", "status", "wrap", "yield" }) do try(coroutine[name]) end

try(select, 0)
try(select, -3, "a", "b")
try(select, -2, "a", "b")
try(select, "2", "a", "b")
try(select, math.maxinteger, "a")
try(select, math.mininteger, "a")
try(tonumber, " -ff ", 16)
try(tonumber, "8", 8)
try(tonumber, "1\0", 10)
try(tonumber, "-", 10)
try(tonumber, 1, 10)
try(tonumber, "1", 37)
try(next, {}, "absent")
try(rawset, {}, nil, 1)
try(setmetatable, {}, 1)
try(setmetatable, setmetatable({}, { __metatable = false }), nil)
try(tostring, setmetatable({}, { __tostring = function() return {} end }))
try(tostring, setmetatable({}, { __tostring = function() return 1.5 end }))
try(string.len, setmetatable({}, { __name = "Point" }))
try(collectgarbage, "everything")
try(coroutine.close, coroutine.running())
try(function() assert(nil, "with a position") end)
try(function() return ("x"):rep({}) end)
try(function() return setmetatable({}, { __index = string }):rep(2) end)
print(coroutine.wrap(pcall)(table.sort, { 1, 2 }, coroutine.yield))
print(coroutine.wrap(pairs)(setmetatable({}, { __pairs = function() coroutine.yield("from __pairs") end })))
print(collectgarbage("setpause", 150), collectgarbage("setpause", 200))
