-- A generator that gives the same numbers with integers or with doubles.
local M = {}

local state = 20240229

function M.int(low, high)
  state = state * 48271 % 2147483647
  return low + state % (high - low + 1)
end

function M.float() return M.int(0, 999999) / 1000000 end

function M.choice(list) return list[M.int(1, #list)] end

return M
