-- Each case, named by the first argument, passes a limit.
local cases = {}

function cases.recursion() return 1 + cases.recursion() end

function cases.metamethod()
  return setmetatable({}, { __index = function(self, key) return 1 + self[key] end }).x
end

function cases.coroutines() return 1 + coroutine.wrap(cases.coroutines)() end

function cases.in_coroutine() coroutine.wrap(cases.recursion)() end

function cases.callback() return (("x"):gsub(".", cases.callback)) end

function cases.handler()
  assert(not xpcall(cases.recursion, cases.recursion))
  cases.recursion()
end

local loop = {}
setmetatable(loop, { __index = loop, __newindex = loop })

function cases.index_loop() return loop.x end

function cases.newindex_loop() loop.x = 1 end

function cases.huge_string() return ("x"):rep(1 << 40) end

function cases.growing_string()
  local text = ("x"):rep(1 << 26)
  return table.concat(setmetatable({}, { __index = function() return text end }), "", 1, 1000)
end

function cases.deep_pattern() return ("a"):rep(300000):match(("a?"):rep(300000)) end

function cases.unpack() return table.unpack({}, 1, 1e8) end

cases[...]()
