local function count(...) return select("#", ...), (select(-1, ...)) end

local chained = count
for _ = 1, 30 do chained = setmetatable({}, { __call = chained }) end
local single = setmetatable({}, { __call = count })

local function forward(callee, ...) return callee("fixed", ...) end
for _, size in ipairs({ 0, 1, 10, 11, 12, 13, 300 }) do
  local items = {}
  for i = 1, size do items[i] = "item " .. i end
  for _, callee in ipairs({ count, single, chained }) do
    print(forward(callee, table.unpack(items)))
    print(pcall(callee, 0, table.unpack(items)))
  end
end

-- The error of a builtin names its caller however many tail calls came before.
local function bounce(step, n, ...)
  if n == 0 then return error(...) end
  return step(step, n - 1, ...)
end
for n = 28, 36 do print(pcall(bounce, bounce, n, "blamed")) end

print(pcall(function() local broken = setmetatable({}, { __call = 1 }); broken() end))
print(pcall(function() return setmetatable({}, { __add = true }) + 1 end))
print(pcall(function() for _ in 5 do end end))
