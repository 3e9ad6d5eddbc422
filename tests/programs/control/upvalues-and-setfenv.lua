local a, b = 1, 2
local function first() return a, b end
local function second() return b end

print(debug.getupvalue(first, 1))
print(debug.getupvalue(first, 3))
print(debug.setupvalue(second, 1, 20), b, first())
print(debug.upvalueid(first, 2) == debug.upvalueid(second, 1), debug.upvalueid(first, 3))
debug.upvaluejoin(second, 1, first, 1)
print(second(), debug.getinfo(first, "u").nups)
print(pcall(debug.upvaluejoin, first, 9, second, 1))
print(pcall(debug.upvaluejoin, coroutine.wrap(print), 1, second, 1))

local function setfenv(target, environment)
  if type(target) == "number" then target = debug.getinfo(target + 1, "f").func end
  for index = 1, math.huge do
    local name = debug.getupvalue(target, index)
    if name == "_ENV" then debug.upvaluejoin(target, index, function() return environment end, 1) end
    if name == nil or name == "_ENV" then return target end
  end
end

answer = "global"
local function read() return answer end
local function read_own()
  setfenv(1, { answer = "own" })
  return answer
end
print(setfenv(read, { answer = "given" })(), read_own(), answer)

print(debug.getuservalue(io.stdout, 5), debug.getuservalue(1), debug.setuservalue(io.stdout, 1, 5))
print(debug.setmetatable(true, { __index = { truth = "yes" } }), (true).truth, debug.setmetatable(true, nil))
print(debug.getregistry()[2] == _G, debug.getregistry()[1] == coroutine.running())
