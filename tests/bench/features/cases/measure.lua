-- Times cases at two sizes, and prints a line for each: the name, then for each size the
-- nanoseconds for one unit of it and the result.
--
-- A case takes the size, prepares its input, and returns the function to time. That does
-- work in proportion to the size, and returns a number or a string to compare between modes.
local SIZES = { 100, 10000 }

local function time(work, seconds)
  local result, rounds = work(), 1
  collectgarbage()
  while true do
    local start = os.clock()
    for _ = 1, rounds do work() end
    local elapsed = os.clock() - start
    if elapsed >= seconds then return elapsed / rounds, result end
    rounds = math.ceil(rounds * math.min(20, 1.2 * seconds / math.max(elapsed, 1e-6)))
  end
end

return function(cases, pattern, seconds)
  local names = {}
  for name in pairs(cases) do
    if name:find(pattern or "") then names[#names + 1] = name end
  end
  table.sort(names)
  for _, name in ipairs(names) do
    io.write(name)
    for _, size in ipairs(SIZES) do
      local elapsed, result = time(cases[name](size), tonumber(seconds or "0.02"))
      io.write(("\t%.5f\t%s"):format(elapsed / size * 1e9, type(result) == "string" and #result or result))
    end
    io.write("\n")
  end
end
