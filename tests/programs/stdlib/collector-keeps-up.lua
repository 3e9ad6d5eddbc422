-- Memory stays flat in a loop whose garbage is finalized, or is the keys or values of a weak table.
local class = { __gc = function() end }
local keys, values = setmetatable({}, { __mode = "k" }), setmetatable({}, { __mode = "v" })
for _, litter in ipairs {
  function() setmetatable({}, class) end,
  function(i) keys[{}] = i end,
  function(i) values[i] = {} end,
} do
  local peak = 0
  for i = 1, 200000 do
    litter(i)
    if i % 1000 == 0 then peak = math.max(peak, collectgarbage("count")) end
  end
  print(peak < 4096)
end
